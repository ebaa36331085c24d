import type { StepsReport, Trainer, TrainingView } from './trainer.ts';

/** Up to `count` views for the steps from `step` on. */
export type ViewSource = (step: number, count: number) => readonly TrainingView[] | Promise<readonly TrainingView[]>;

export interface TrainOptions {
  /** Training ends early, and quietly, once this is true. */
  readonly shouldStop?: () => boolean;
  readonly onReport?: (report: StepsReport) => void;
}

/** Short enough for the viewport's frames to get their turns. */
const SUBMISSION_MS = 12;
export const MAX_STEPS_PER_SUBMISSION = 8;
const IN_FLIGHT = 3;

/** Keeps the GPU fed with a few submissions of a few steps, and hears of each only later. Resolves when all are done. */
export async function train(
  trainer: Trainer,
  source: ViewSource,
  { shouldStop, onReport }: TrainOptions = {},
): Promise<void> {
  const { gpu } = trainer;
  const inFlight: Promise<StepsReport>[] = [];
  let [batch, stepMs, heardMs, heardStep] = [1, Infinity, performance.now(), trainer.step];
  const hear = async (): Promise<void> => {
    const report = await inFlight.shift()!;
    const measured = (performance.now() - heardMs) / (report.step - heardStep);
    stepMs = Number.isFinite(stepMs) ? 0.9 * stepMs + 0.1 * measured : measured;
    // Powers of two keep the uniforms of one submission where those of an earlier one were, so bind groups stay cached.
    batch = Math.max(1, Math.min(MAX_STEPS_PER_SUBMISSION, 2 ** Math.floor(Math.log2(SUBMISSION_MS / stepMs))));
    [heardMs, heardStep] = [performance.now(), report.step];
    onReport?.(report);
  };
  try {
    while (trainer.step < trainer.steps && !shouldStop?.()) {
      const views = await source(trainer.step, Math.min(batch, trainer.steps - trainer.step));
      if (views.length > 0) inFlight.push(gpu.submit('fit', (recorder) => trainer.record(recorder, views)));
      // The first report tells how much room a step needs and how long it takes.
      while (inFlight.length >= (stepMs > 5 * SUBMISSION_MS ? 1 : IN_FLIGHT)) await hear();
    }
    while (inFlight.length > 0) await hear();
    await gpu.memory.settled();
  } finally {
    await Promise.allSettled(inFlight);
  }
}
