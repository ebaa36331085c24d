/** The flow of `fit --blocks`: poses if need be, a coarse fit, the blocks side by side, and then their score and their joining. */
import { readCapture } from '../../formats/capture/read.ts';
import { holdsPoses } from '../../formats/capture/recognise.ts';
import { scoredPhotos, type Site } from '../../geometry/captures/site.ts';
import { inputOf, type DiskFile } from '../inputs.ts';
import type { PutFile } from '../output-folder.ts';
import { step as posesStep } from '../steps/poses.ts';
import { PLAN, SPLATS, step, type StageReport } from '../steps/site.ts';
import type { Task } from '../steps/step.ts';
import type { Flow } from './flow.ts';

/** How long the other steps take beside a block. */
const [POSES, COARSE, SCORE, JOINING_EACH] = [1, 1, 0.2, 0.2];

export interface SiteJob {
  readonly files: readonly DiskFile[];
  /** Those of the step `site`. */
  readonly options: Task['options'] & { readonly title: string };
  readonly count: number;
  /** Writes the blocks as the output. */
  readonly joining: Pick<Task, 'step' | 'options'>;
  readonly put: PutFile;
}

export interface SiteReport extends NonNullable<StageReport['score']> {
  readonly steps: number;
  readonly seconds: number;
  readonly coarse: StageReport;
  readonly blocks: readonly (StageReport & { readonly photos: number })[];
}

export async function fitInBlocks(
  flow: Flow,
  { files: given, options, count, joining, put }: SiteJob,
): Promise<SiteReport> {
  const [startMs, { title }, isBare] = [performance.now(), options, !holdsPoses(given)];
  flow.plan(count + 3 + Number(isBare), count + COARSE + SCORE + JOINING_EACH * count + (isBare ? POSES : 0));
  const files = isBare
    ? (await flow.kept({ step: posesStep, options: { title }, inputs: [], attached: { capture: given } }, POSES)).files
    : given;
  const { photos } = await readCapture(files, title);

  const coarse = await flow.kept({ step, options, inputs: [], attached: { capture: files } }, COARSE);
  const [plan, splats] = [PLAN, SPLATS].map((name) => coarse.files.filter(({ path }) => path === name));
  const site = JSON.parse(await plan[0].blob.text()) as Site;
  /** A worker fetches only the photos that its stage needs. */
  const captureWith = (indices: readonly number[]): DiskFile[] => {
    const unneeded = new Set(photos.map(({ blob }) => blob));
    for (const index of indices) unneeded.delete(photos[index].blob);
    return files.filter(({ blob }) => !unneeded.has(blob));
  };
  const blocks = await Promise.all(
    site.blocks.map((block, index) =>
      flow.kept({
        step,
        options: { ...options, block: String(index) },
        inputs: [],
        attached: { capture: captureWith(block.photos), plan, splats },
      }),
    ),
  );

  const all = blocks.flatMap((block) => block.files);
  const inputs = await Promise.all(all.map((file) => inputOf(title, [file])));
  const [{ report }] = await Promise.all([
    flow.kept(
      { step, options, inputs: [], attached: { capture: captureWith(scoredPhotos(site)), plan, splats: all } },
      SCORE,
    ),
    flow.last({ ...joining, inputs, attached: {} }, put, JOINING_EACH * count),
  ]);
  return {
    ...report.score!,
    steps: site.blocks.reduce((sum, { steps }) => sum + steps, coarse.report.steps!),
    seconds: (performance.now() - startMs) / 1000,
    coarse: coarse.report,
    blocks: blocks.map((block, index) => ({
      ...block.report,
      steps: site.blocks[index].steps,
      photos: site.blocks[index].photos.length,
    })),
  };
}
