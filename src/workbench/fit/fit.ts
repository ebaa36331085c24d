import { captureName, holdsPoses } from '../../formats/capture/recognise.ts';
import { fitSettings, furtherSteps, type FitSettings } from '../../geometry/captures/fit-settings.ts';
import { IDENTITY, type Quat } from '../../geometry/maths/quat.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { isClutter } from '../../ops/group-files.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, removeItems, updateNode } from '../../scene/edits.ts';
import { removeCheckpoint, type FitCheckpoint } from '../../storage/fit-checkpoints.ts';
import { KeptSearch } from '../../storage/pose-searches.ts';
import type { OpenOptions } from '../add-asset.ts';
import { keptCaptureOf, NO_CAPTURE } from '../poses/kept-capture.ts';
import type { SearchMemory } from '../poses/results.ts';
import type { Workbench } from '../workbench.ts';
import { begin } from './begin.ts';
import { close, exclusively, fittingOf, isBusy } from './current.ts';
import { fittedNode, markAsFitting } from './node.ts';
import { lookOverCapture } from './photo.ts';
import { FitSession, type CheckpointListener } from './session.ts';
import { fitStore } from './store.ts';

export interface FitOptions extends Partial<FitSettings>, OpenOptions {
  /** The name of the result. By default it is that of the folder. */
  readonly name?: string;
  /** Is given a checkpoint about every ten seconds, and at each pause. The next one waits for it. */
  readonly onCheckpoint?: CheckpointListener;
  /** Goes on from such a checkpoint of the same capture, with its settings. */
  readonly resume?: FitCheckpoint;
  /** Trains a coarse model and then so many blocks of space, one after another, and gives a streamed scene. */
  readonly blocks?: number;
}

export interface FitReport {
  readonly node: NodeId;
  readonly splats: number;
  readonly steps: number;
  /** From reading or finding the poses until the last step, without pauses. */
  readonly seconds: number;
  /** Means over the held-out photos, or without any, over a few of the others. */
  readonly psnr: number;
  readonly ssim: number;
  readonly warnings: readonly string[];
}

/** A drop holds out every such photo, if it has that many. */
const DROP_HOLDOUT = 8;
/** At the usual settings a step takes a software GPU many seconds, in which the page cannot even be painted. */
const SOFTWARE_DROP: FitOptions = { steps: 500, maxSide: 200, shDegree: 0 };

async function beginAnew(
  workbench: Workbench,
  given: readonly SourceFile[],
  options: FitOptions,
  holdout: (photos: number) => number,
  rotation: Quat | undefined = options.keepCoordinates ? IDENTITY : undefined,
  memory?: SearchMemory,
): Promise<FitSession> {
  const files = given.filter(({ path }) => !isClutter(path));
  const { name = captureName(files), resume: from, onCheckpoint } = options;
  const wanted = from?.settings ?? options;
  // A bad setting is refused before any poses are looked for.
  fitSettings(wanted);
  const settings = (photos: number): FitSettings =>
    fitSettings({ ...wanted, holdout: wanted.holdout ?? holdout(photos) }, photos);
  const begun = await begin(workbench, { name, files, settings, rotation, from, onCheckpoint, memory });
  lookOverCapture(workbench);
  return begun;
}

async function reportOf(begun: FitSession): Promise<FitReport> {
  await begun.run();
  const { node, splats, step: steps, seconds, scores, warnings } = await begun.done;
  const { psnr, ssim } = scores.at(-1) ?? { psnr: NaN, ssim: NaN };
  return { node, splats, steps, seconds, psnr, ssim, warnings };
}

/** A fit in blocks counts as beginning until it is done. */
function inBlocks(
  workbench: Workbench,
  files: readonly SourceFile[],
  options: FitOptions,
  rotation?: Quat,
): Promise<FitReport> {
  return exclusively(workbench, options.name ?? captureName(files), async () => {
    const { fitInBlocks } = await import('./in-blocks.ts');
    return fitInBlocks(workbench, files, { ...options, blocks: options.blocks! }, rotation);
  });
}

/** Adds a node and trains its splats from a capture. Resolves at the end, however often the fit is paused. */
export async function fit(
  workbench: Workbench,
  files: readonly SourceFile[],
  options: FitOptions = {},
): Promise<FitReport> {
  if (options.blocks !== undefined) return workbench.jobs.track(inBlocks(workbench, files, options));
  return reportOf(await beginAnew(workbench, files, options, () => 0));
}

async function startWith(
  workbench: Workbench,
  files: readonly SourceFile[],
  options: FitOptions,
  rotation?: Quat,
  memory?: SearchMemory,
): Promise<NodeId> {
  const { gpu } = await workbench.runtime.engine();
  const { quality } = fitStore(workbench).getState();
  const chosen = { quality, ...(gpu.adapter.software && SOFTWARE_DROP), ...options };
  const begun = await beginAnew(
    workbench,
    files,
    chosen,
    (photos) => (photos >= DROP_HOLDOUT ? DROP_HOLDOUT : 0),
    rotation,
    memory,
  );
  void workbench.jobs.alertOnFailure(begun.run());
  return begun.node;
}

function startKept(workbench: Workbench, search: KeptSearch): Promise<NodeId> {
  const { files, options } = search.request;
  return startWith(workbench, files, options, undefined, search).finally(() => search.end());
}

/** Resolves once the node is in the scene. The fit goes on as a job. */
export async function startFit(
  workbench: Workbench,
  files: readonly SourceFile[],
  options: OpenOptions = {},
): Promise<NodeId> {
  const isKept = !holdsPoses(files) && !isBusy(workbench);
  const request = { files, options: { keepCoordinates: options.keepCoordinates } };
  const search = isKept ? await KeptSearch.begin(request).catch(() => undefined) : undefined;
  return search ? startKept(workbench, search) : startWith(workbench, files, options);
}

/** Goes on with the search for poses that a reload interrupted, and then with its fit. */
export async function resumeSearch(workbench: Workbench, id: string): Promise<void> {
  const search = await KeptSearch.resume(id);
  if (search === 'lost')
    workbench.jobs.alert('The page was reloaded before the dropped photos were saved. Drop them again.', 'warning');
  else if (search) await startKept(workbench, search);
}

/**
 * Gives a finished fit more steps, by default half as many again as it has had. Resolves at the end. If its splats have
 * been edited, the node stays and the result arrives as another.
 */
export async function fitFurther(
  workbench: Workbench,
  id: NodeId,
  { steps: more }: Pick<FitOptions, 'steps'> = {},
): Promise<FitReport> {
  const node = nodeById(workbench.scene, id);
  const kept = await workbench.jobs.track(keptCaptureOf(workbench, node));
  if (!kept) throw new Error(`${node.name}: ${NO_CAPTURE}.`);
  const { files, state } = kept;
  if (more !== undefined && !(Number.isInteger(more) && more > 0))
    throw new RangeError('steps must be a whole number above 0.');
  const settings = fitSettings({ ...state.settings, steps: state.step + (more ?? furtherSteps(state.step)) });
  const [{ blob: splats }] = workbench.files.content(node.asset).files;
  const from = { ...state, settings, splats };
  const begun = await begin(workbench, { name: state.name, files, settings: () => settings, from, node: id });
  markAsFitting(workbench, id);
  return reportOf(begun);
}

function unfinished(workbench: Workbench): FitSession {
  const fitting = fittingOf(workbench);
  if (fitting.session && !fitting.session.isOver) return fitting.session;
  throw new Error('No fit is under way.');
}

export const pauseFit = async (workbench: Workbench): Promise<void> => unfinished(workbench).pause();

export const finishFit = async (workbench: Workbench): Promise<void> => unfinished(workbench).finish();

export function resumeFit(workbench: Workbench): void {
  void workbench.jobs.alertOnFailure(unfinished(workbench).run());
}

/** Fits the latest capture again. A finished result stays, and an unfinished one is given up. */
export async function restartFit(
  workbench: Workbench,
  settings: Partial<FitSettings>,
  blocks?: number,
): Promise<NodeId> {
  const { status, shown } = fitStore(workbench).getState();
  if (!status || !shown) throw new Error('There is no capture to fit again.');
  const [checked, rotation] = [
    fitSettings(settings, shown.capture.photos.length),
    fittedNode(workbench, status.node)?.rotation,
  ];
  if (status.state !== 'done') {
    workbench.history.edit(`Give up fitting ${status.name}`, removeItems([status.node]));
    await close(workbench);
    await removeCheckpoint(status.node).catch(() => undefined);
  }
  const options = { ...checked, name: status.name };
  if (blocks === undefined) return startWith(workbench, shown.files, options, rotation);
  const { node } = await inBlocks(workbench, shown.files, { ...options, blocks }, rotation);
  // The result lies where an earlier one does.
  if (fittedNode(workbench, status.node))
    workbench.history.edit(`Hide ${status.name}`, updateNode(status.node, { visible: false }));
  return node;
}
