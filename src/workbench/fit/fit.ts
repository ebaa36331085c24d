import { prepareCaptureFit, type CaptureFitOptions } from '../../engine/fit/capture-fit.ts';
import { withFormerPoses } from '../../formats/capture/former-poses.ts';
import { captureName, holdsPoses } from '../../formats/capture/recognise.ts';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import type { SourceFile } from '../../formats/source.ts';
import { fitSettings, type FitSettings } from '../../geometry/captures/fit-settings.ts';
import { IDENTITY, type Quat } from '../../geometry/maths/quat.ts';
import { UPRIGHT } from '../../geometry/captures/sparse-model.ts';
import { isClutter } from '../../ops/group-files.ts';
import { openStreams } from '../../ops/open.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId } from '../../scene/document.ts';
import { removeItems } from '../../scene/edits.ts';
import { showAlert } from '../../scene/notices.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import {
  loadCheckpoint,
  removeCheckpoint,
  type CaptureFiles,
  type FitCheckpoint,
} from '../../storage/fit-checkpoints.ts';
import { claimFit, type SceneClaim } from '../../storage/scene-claim.ts';
import { currentEngine, engineStore } from '../engine.ts';
import { addFittedNode, fittedNode, standingRotation } from './node.ts';
import { lookOverCapture } from './photo.ts';
import { FitSession, type CheckpointListener } from './session.ts';
import { endComparison, fitStore, type FitStatus } from './store.ts';
import { trackWork } from '../idle.ts';
import { alertOnFailure, naming, runJob, type JobContext } from '../jobs.ts';
import type { PosedCapture } from '../poses/posed-capture.ts';
import { withPosePreview } from '../poses/preview.ts';
import type { OpenOptions } from '../files/open-files.ts';

export interface FitOptions extends Partial<FitSettings>, OpenOptions {
  /** Of the node. By default that of the folder. */
  readonly name?: string;
  /** Is given a checkpoint about every ten seconds, and at each pause. The next one waits for it. */
  readonly onCheckpoint?: CheckpointListener;
  /** Goes on from such a checkpoint of the same capture, with its settings. */
  readonly resume?: FitCheckpoint;
}

export interface FitReport {
  readonly node: NodeId;
  readonly splats: number;
  readonly steps: number;
  /** From reading or finding the poses until the result is in the scene, without pauses. */
  readonly seconds: number;
  /** Means over the held-out photos, or without any, over a few of the others. */
  readonly psnr: number;
  readonly ssim: number;
  readonly warnings: readonly string[];
}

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
}

/** A drop holds out every such photo, if it has that many. */
const DROP_HOLDOUT = 8;
/** At the usual settings a step takes a software GPU many seconds, in which the page cannot even be painted. */
const SOFTWARE_DROP: FitOptions = { steps: 500, maxSide: 200, shDegree: 0 };

let session: FitSession | undefined;
let isBeginning = false;
/** Nodes whose checkpoint has been looked for. */
const tried = new Set<NodeId>();
/** It outlasts a session that a lost device ends, so that no other tab takes the fit meanwhile. */
let claim: SceneClaim | undefined;

function releaseClaim(): void {
  claim?.release();
  claim = undefined;
}

/** Whether this tab is now the one that writes the node's checkpoint. */
async function hold(node: NodeId): Promise<boolean> {
  if (claim?.id !== node) releaseClaim();
  claim ??= await claimFit(node);
  return claim !== undefined;
}

async function splatsOf({ name, splats, step }: FitCheckpoint): Promise<CaptureFitOptions['resume']> {
  const { streams } = await openStreams({ name, entry: 'fitted.ply', files: [{ path: 'fitted.ply', blob: splats }] });
  return { ...streams[0], step };
}

async function load(beginning: Beginning, context: JobContext): Promise<FitSession> {
  const { name, files, from, onCheckpoint, posing = { seconds: 0, warnings: [] } } = beginning;
  const startMs = performance.now() - 1000 * posing.seconds;
  const capture = await runInWorker('capture', { files, name }, { signal: context.signal });
  const [settings, engine] = [beginning.settings(capture.photos.length), await currentEngine()];
  const resume = from && (await splatsOf(from));
  const fit = await prepareCaptureFit(engine.gpu, capture, settings, { ...context, resume });
  try {
    const { parameters } = fit.trainer;
    context.signal.throwIfAborted();
    const { rotation = standingRotation(capture) } = beginning;
    const node =
      beginning.node ?? (await addFittedNode(capture, await writeSplatPly(await parameters.read()), rotation));
    // Where site data is blocked there are no locks, and no checkpoints either.
    await hold(node).catch(() => undefined);
    const { step, seconds, losses, scores } = from ?? {
      step: 0,
      seconds: (performance.now() - startMs) / 1000,
      losses: [],
      scores: [],
    };
    const { views, distance } = fit;
    endComparison();
    fitStore.setState({
      shown: { capture, files, cameras: views.map(({ camera }) => camera), distance },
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
    };
    return (session = new FitSession(engine, fit, files, status, onCheckpoint));
  } catch (error) {
    fit.release();
    throw error;
  }
}

/** Poses are found in a job of their own, and shown as they come. */
async function withPoses(beginning: Beginning): Promise<Beginning> {
  const { name, files: given, rotation } = beginning;
  if (holdsPoses(given)) return beginning;
  const { posedCapture } = await import('../poses/posed-capture.ts');
  const { files, isFound, ...posing } = await withPosePreview((onMessage) => posedCapture(given, { name, onMessage }));
  return { ...beginning, files, posing, rotation: rotation ?? (isFound ? UPRIGHT : undefined) };
}

/** One capture at a time is on the GPU. */
async function begin(beginning: Beginning): Promise<FitSession> {
  const { name } = beginning;
  if (isBeginning || (session && !session.isOver)) {
    throw new Error(`${name}: another capture is being fitted. Finish or delete that one first.`);
  }
  isBeginning = true;
  try {
    const posed = await trackWork(withPoses(beginning));
    return await runJob(`Reading ${name}`, (context) => load(posed, context), { subject: name });
  } finally {
    isBeginning = false;
  }
}

async function beginAnew(
  given: readonly SourceFile[],
  options: FitOptions,
  holdout: (photos: number) => number,
  rotation: Quat | undefined = options.keepCoordinates ? IDENTITY : undefined,
): Promise<FitSession> {
  const files = given.filter(({ path }) => !isClutter(path));
  const { name = captureName(files), resume: from, onCheckpoint } = options;
  const wanted = from?.settings ?? options;
  const checked = fitSettings(wanted);
  const settings = (photos: number): FitSettings => ({ ...checked, holdout: wanted.holdout ?? holdout(photos) });
  const begun = await begin({ name, files, settings, rotation, from, onCheckpoint });
  lookOverCapture();
  return begun;
}

/** Adds a node and trains its splats from a capture. Resolves at the end, however often the fit is paused. */
export async function fit(files: readonly SourceFile[], options: FitOptions = {}): Promise<FitReport> {
  const begun = await beginAnew(files, options, () => 0);
  await begun.run();
  const { node, splats, step: steps, seconds, scores, warnings } = await begun.done;
  const { psnr, ssim } = scores.at(-1) ?? { psnr: NaN, ssim: NaN };
  return { node, splats, steps, seconds, psnr, ssim, warnings };
}

/** Resolves once the node is in the scene. The fit goes on as a job. */
export async function startFit(
  files: readonly SourceFile[],
  options: FitOptions = {},
  rotation?: Quat,
): Promise<NodeId> {
  const { gpu } = await currentEngine();
  const chosen = { ...(gpu.adapter.software && SOFTWARE_DROP), ...options };
  const begun = await beginAnew(files, chosen, (photos) => (photos >= DROP_HOLDOUT ? DROP_HOLDOUT : 0), rotation);
  void alertOnFailure(begun.run());
  return begun.node;
}

function unfinished(): FitSession {
  if (session && !session.isOver) return session;
  throw new Error('No fit is under way.');
}

export const pauseFit = async (): Promise<void> => unfinished().pause();

export const finishFit = async (): Promise<void> => unfinished().finish();

export function resumeFit(): void {
  void alertOnFailure(unfinished().run());
}

/** Fits the latest capture again. A finished result stays, and an unfinished one is given up. */
export async function restartFit(settings: FitSettings): Promise<NodeId> {
  const { status, shown } = fitStore.getState();
  if (!status || !shown) throw new Error('There is no capture to fit again.');
  const [checked, rotation] = [fitSettings(settings), fittedNode(status.node)?.rotation];
  if (status.state !== 'done') {
    edit(`Give up fitting ${status.name}`, removeItems([status.node]));
    await close();
    await removeCheckpoint(status.node).catch(() => undefined);
  }
  return startFit(shown.files, { ...checked, name: status.name }, rotation);
}

async function close(): Promise<void> {
  const closing = session;
  await closing?.close();
  if (session !== closing) return;
  if (closing) tried.delete(closing.node);
  session = undefined;
  endComparison();
  fitStore.setState({ status: undefined, shown: undefined });
}

async function restore(node: NodeId, name: string): Promise<void> {
  tried.add(node);
  const saved = await loadCheckpoint(node).catch((error: unknown) => Promise.reject(naming(name, error)));
  if (!saved) return;
  if (!(await hold(node))) {
    showAlert(`${name}: another tab is fitting it. To go on here, close that tab and reload this one.`, 'warning');
    return;
  }
  const { checkpoint, files } = saved;
  const restored = await begin({
    name: checkpoint.name,
    files: checkpoint.version === 1 ? withFormerPoses(files) : files,
    settings: () => checkpoint.settings,
    from: checkpoint,
    node,
  });
  if (!fittedNode(node)?.fitting) return close();
  if (!checkpoint.isPaused) void alertOnFailure(restored.run());
}

export async function followScene(): Promise<void> {
  const { engine } = engineStore.getState();
  if (session && (!fittedNode(session.node) || (!session.isOver && session.engine !== engine))) await close();
  if (claim && !fittedNode(claim.id)) releaseClaim();
  const waiting = currentScene().nodes.find(({ id, fitting }) => fitting && !tried.has(id));
  if (engine && waiting && !isBeginning && (!session || session.isOver)) await restore(waiting.id, waiting.name);
}
