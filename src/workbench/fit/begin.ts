/** From a capture's files to a fit that is ready to run. */
import { prepareCaptureFit, type CaptureFitOptions } from '../../engine/fit/capture-fit.ts';
import { holdsPoses } from '../../formats/capture/recognise.ts';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import type { FitSettings } from '../../geometry/captures/fit-settings.ts';
import { UPRIGHT } from '../../geometry/captures/sparse-model.ts';
import type { Quat } from '../../geometry/maths/quat.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId } from '../../scene/document.ts';
import type { CaptureFiles, FitCheckpoint } from '../../storage/fit-checkpoints.ts';
import type { PosedCapture } from '../poses/posed-capture.ts';
import { withPosePreview } from '../poses/preview.ts';
import type { SearchMemory } from '../poses/results.ts';
import { hidePhoto } from '../view/camera.ts';
import type { Workbench } from '../workbench.ts';
import { exclusively, fittingOf, hold } from './current.ts';
import { readFitted } from './fitted-splats.ts';
import { addFittedNode, standingRotation } from './node.ts';
import { FitSession, type CheckpointListener } from './session.ts';
import { fitStore, type FitStatus } from './store.ts';

interface Beginning {
  readonly name: string;
  readonly files: CaptureFiles;
  readonly settings: (photos: number) => FitSettings;
  readonly from?: FitCheckpoint;
  readonly onCheckpoint?: CheckpointListener;
  /** Without it, a node is added. */
  readonly node?: NodeId;
  /** Of the added node. By default it stands by the photos' mean up direction. */
  readonly rotation?: Quat;
  readonly posing?: Pick<PosedCapture, 'seconds' | 'warnings'>;
  readonly memory?: SearchMemory;
}

async function splatsOf({ name, splats, step, corrections }: FitCheckpoint): Promise<CaptureFitOptions['resume']> {
  return { ...(await readFitted(splats, name)), step, corrections };
}

async function load(workbench: Workbench, beginning: Beginning, context: JobContext): Promise<FitSession> {
  const fitting = fittingOf(workbench);
  const { name, files, from, onCheckpoint, posing = { seconds: 0, warnings: [] } } = beginning;
  const startMs = performance.now() - 1000 * posing.seconds;
  const capture = await runInWorker('capture', { files, name }, { signal: context.signal });
  const [settings, engine] = [beginning.settings(capture.photos.length), await workbench.runtime.engine()];
  const resume = from && (await splatsOf(from));
  const fit = await prepareCaptureFit(engine.gpu, capture, settings, { ...context, resume });
  try {
    const { parameters } = fit.trainer;
    context.signal.throwIfAborted();
    const { rotation = standingRotation(capture) } = beginning;
    const node = beginning.node ?? (await addFittedNode(workbench, capture, await writeSplatPly(fit.sample), rotation));
    // Where site data is blocked there are no locks, and no checkpoints either.
    await hold(workbench, node).catch(() => undefined);
    const { step, seconds, losses, scores } = from ?? {
      step: 0,
      seconds: (performance.now() - startMs) / 1000,
      losses: [],
      scores: [],
    };
    const { cameras, distance } = fit;
    hidePhoto(workbench);
    fitStore(workbench).setState({
      showsCameras: true,
      shown: { capture, files, cameras, distance },
    });
    const status: FitStatus = {
      node,
      name,
      state: 'paused',
      settings,
      splats: parameters.count,
      warnings: [...posing.warnings, ...fit.warnings],
      step,
      seconds,
      losses,
      scores,
      estimates: from?.estimates,
    };
    return (fitting.session = new FitSession(workbench, engine, fit, files, status, onCheckpoint));
  } catch (error) {
    fit.release();
    throw error;
  }
}

/** Poses are found in a job of their own, and shown as they come. */
async function withPoses(workbench: Workbench, beginning: Beginning): Promise<Beginning> {
  const { name, files: given, rotation, memory } = beginning;
  if (holdsPoses(given)) return beginning;
  const { posedCapture } = await import('../poses/posed-capture.ts');
  const { files, isFound, ...posing } = await withPosePreview(workbench, (onMessage) =>
    posedCapture(workbench, given, { name, onMessage }, memory),
  );
  return { ...beginning, files, posing, rotation: rotation ?? (isFound ? UPRIGHT : undefined) };
}

export function begin(workbench: Workbench, beginning: Beginning): Promise<FitSession> {
  const { name } = beginning;
  return exclusively(workbench, name, async () => {
    const posed = await workbench.jobs.track(withPoses(workbench, beginning));
    return workbench.jobs.run(`Reading ${name}`, (context) => load(workbench, posed, context), { subject: name });
  });
}
