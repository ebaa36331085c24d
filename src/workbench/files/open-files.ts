import pLimit from 'p-limit';
import { isCameraList } from '../../formats/cameras/sniff.ts';
import { FormatError } from '../../formats/format-error.ts';
import { baseName } from '../../formats/source.ts';
import { isEmpty, type Bounds } from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { inSpans } from '../../geometry/work/in-spans.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { groupInWorker } from '../../ops/open-in-worker.ts';
import { isCancellation, splitJob, withName } from '../../runtime/jobs.ts';
import { byteSize, discard } from '../../runtime/models.ts';
import { sceneBounds } from '../../runtime/node-bounds.ts';
import { newId, type NodeId } from '../../scene/document.ts';
import { STANDING_ROTATIONS } from '../../scene/placement.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { addAllLoaded, type Addition, type OpenOptions } from '../add-asset.ts';
import { offerFits } from '../editing/fit-to-scene.ts';
import { offerMillimetres, realSizeOf } from '../editing/units.ts';
import { fitPosedDrop, isBareCapture, startFit } from '../fit/drop.ts';
import { documentOpened } from '../opening.ts';
import { chooseSource } from '../spectrum/store.ts';
import { openEnvironment } from '../view/environment.ts';
import { frameItems } from '../view/framing.ts';
import type { Workbench } from '../workbench.ts';
import { takeForScene } from './scene-drops.ts';

const PEEKS_AT_ONCE = 16;
const CARD_GAP = 0.1;
/** A batch of a drop's objects is this share of those before it. */
const BATCH_SHARE = 0.25;
/** A drop of more files is taken for the pieces of one thing, which share their axes. */
const MOST_JUDGED = 12;

export interface Opened {
  readonly nodes: readonly NodeId[];
  /** Each names a file and a cause, and has been shown as an alert. */
  readonly errors: readonly Error[];
  readonly cancelled: boolean;
}

export interface Import extends AssetContent {
  readonly name: string;
  readonly isPicture?: boolean;
  readonly isPanorama?: boolean;
  readonly isCameraList?: boolean;
}

/** Finds what there is to open, and tells `refuse` of each file that cannot be. */
export type Gather = (context: JobContext, refuse: (error: Error) => void) => Promise<readonly Import[]>;

export const describeNames = (names: readonly string[]): string =>
  names.length === 1 ? names[0] : `${names.length} files`;

const asCameraImport = (file: SourceFile): Import => ({
  name: baseName(file.path),
  entry: file.path,
  files: [file],
  isCameraList: true,
});

/** Opens a drop as one job and one undo step. A file that fails changes nothing, and the others still open. */
export async function openFiles(
  workbench: Workbench,
  files: readonly SourceFile[],
  options?: OpenOptions,
): Promise<Opened> {
  let fitted: NodeId | undefined;
  let bare: { readonly files: readonly SourceFile[]; readonly cards: readonly Import[] } | undefined;
  const gather: Gather = async ({ signal }, refuse) => {
    // The first use of a file's size waits for the disk, which for thousands of files would hold up the page.
    await inSpans(files.length, signal, (first, end) => byteSize({ files: files.slice(first, end) }), 8);
    const left = await takeForScene(workbench, files, signal);
    const listsCameras = await pLimit(PEEKS_AT_ONCE).map(left, isCameraList);
    const rest = left.filter((_, index) => !listsCameras[index]);
    const cameraLists = left.filter((_, index) => listsCameras[index]).map(asCameraImport);
    if (rest.length === 0 && files.length > 0) return cameraLists;
    const { assets, refused } = await groupInWorker(rest, { pictures: true, panoramas: true }, signal);
    if (await isBareCapture(rest, assets)) bare = { files: rest, cards: assets.filter(({ isPicture }) => isPicture) };
    else fitted = await fitPosedDrop(workbench, rest, assets.length > 0, options);
    if (bare || fitted) return [];
    refused.forEach(refuse);
    const imports = assets.map(({ allLevels, ...asset }): Import =>
      allLevels ? { ...asset, files: allLevels, options: { streamed: true } } : asset,
    );
    return [...imports, ...cameraLists];
  };
  const title = describeNames(files.map(({ path }) => baseName(path)));
  const opened = await openGathered(workbench, title, gather, 0, options);
  if (bare && !opened.cancelled)
    return workbench.jobs.track(fitBare(workbench, title, bare.files, bare.cards, options));
  return fitted ? { ...opened, nodes: [fitted] } : opened;
}

/** Finding poses is a job of its own, with its own progress. Loose pictures that cannot be posed open as cards. */
async function fitBare(
  workbench: Workbench,
  title: string,
  files: readonly SourceFile[],
  cards: readonly Import[],
  options?: OpenOptions,
): Promise<Opened> {
  try {
    return { nodes: [await startFit(workbench, files, options)], errors: [], cancelled: false };
  } catch (thrown) {
    if (isCancellation(thrown)) return { nodes: [], errors: [], cancelled: true };
    const error = thrown instanceof Error ? thrown : withName(title, thrown);
    workbench.jobs.alert(error.message, cards.length > 0 ? 'warning' : 'error');
    return cards.length > 0
      ? openGathered(workbench, title, async () => cards, 0, options)
      : { nodes: [], errors: [error], cancelled: false };
  }
}

/** `gatherShare` is the part of the progress, from 0 to 1, that gathering takes. It never rejects. */
export function openGathered(
  workbench: Workbench,
  title: string,
  gather: Gather,
  gatherShare: number,
  options: OpenOptions = {},
): Promise<Opened> {
  const nodes: NodeId[] = [];
  const errors: Error[] = [];
  const refuse = (error: Error): void => {
    if (isCancellation(error)) return;
    errors.push(error);
    workbench.jobs.alert(error.message);
  };
  return workbench.jobs.run(`Opening ${title}`, async (context) => {
    const [gathering, loading] = splitJob(context, [gatherShare, 1 - gatherShare]);
    try {
      await addInOrder(workbench, await gather(gathering, refuse), nodes, loading, refuse, options);
    } catch (error) {
      refuse(error instanceof FormatError ? error : withName(title, error));
    }
    offerFits(workbench, offerMillimetres(workbench, nodes));
    return { nodes, errors, cancelled: context.signal.aborted };
  });
}

/** Cards all lie in one plane, so each must stand clear of the rest to be seen. */
function besideScene(workbench: Workbench, card: Bounds): Vec3 {
  const scene = sceneBounds(workbench.runtime);
  return [isEmpty(scene) ? 0 : scene.max[0] + CARD_GAP - card.min[0], 0, 0];
}

interface Arrival extends Addition {
  readonly name: string;
  readonly onAdded: (node: NodeId) => void;
}

/** As one change. If the scene refuses that, they come one by one, so that each refusal names its file. */
function addArrivals(
  workbench: Workbench,
  arrivals: readonly Arrival[],
  step: { readonly label: string; readonly gesture: string },
  refuse: (error: Error) => void,
): NodeId[] {
  if (arrivals.length === 0) return [];
  let nodes: NodeId[];
  try {
    nodes = addAllLoaded(workbench, arrivals, step);
  } catch (error) {
    if (arrivals.length > 1) return arrivals.flatMap((arrival) => addArrivals(workbench, [arrival], step, refuse));
    discard(arrivals[0].loaded);
    refuse(withName(arrivals[0].name, error));
    return [];
  }
  arrivals.forEach(({ onAdded }, index) => onAdded(nodes[index]));
  return nodes;
}

/**
 * The files are read side by side, and join the scene, and `added`, in the order they came in. The first few join one by
 * one, and later ones in growing batches, since the page lists, frames and saves the whole scene after each batch.
 */
async function addInOrder(
  workbench: Workbench,
  imports: readonly Import[],
  added: NodeId[],
  context: JobContext,
  refuse: (error: Error) => void,
  { keepCoordinates = false, upright = false }: OpenOptions,
): Promise<void> {
  const steps = splitJob(context, imports.map(byteSize));
  // The judge's code is fetched while the files are read. Without it they open as they are.
  const judging =
    upright && !keepCoordinates && imports.length <= MOST_JUDGED
      ? import('./first-picture.ts').then(
          ({ FirstPicture }) => new FirstPicture(workbench, context.signal),
          () => undefined,
        )
      : undefined;
  const loads = imports.map(async (asset, index) => {
    if (asset.isPanorama || asset.isCameraList) return undefined;
    const onParsed = judging && (async (model: Model) => (await judging)?.judge(model, asset));
    return workbench.runtime.models
      .load(asset.name, { ...asset, isNew: true }, steps[index], { onParsed })
      .catch(refuse);
  });
  const firstPicture = await judging;
  const step = { label: `Open ${describeNames(imports.map(({ name }) => name))}`, gesture: newId() };
  const arrived: Awaited<(typeof loads)[number]>[] = [];
  const batch: Arrival[] = [];
  const addBatch = (): void => void added.push(...addArrivals(workbench, batch.splice(0), step, refuse));
  let framed = 0;
  const frameAdded = (): void => {
    addBatch();
    if (added.length > framed) frameItems(workbench);
    framed = added.length;
  };
  for (const [index, { name, isPicture, isPanorama, isCameraList: listsCameras, ...content }] of imports.entries()) {
    const waits = index === arrived.length || isPanorama || listsCameras;
    if (waits) frameAdded();
    if (isPanorama)
      await documentOpened(workbench).then(() => openEnvironment(workbench, content, steps[index], step).catch(refuse));
    if (listsCameras && !context.signal.aborted) {
      const { openCameras } = await import('./open-cameras.ts');
      // One that merely lies in a folder, beside a model, must not make opening that folder fail.
      const warn = (error: Error): void => workbench.jobs.alert(error.message, 'warning');
      const options = { ...step, look: !keepCoordinates };
      await openCameras(workbench, content.files[0], added, options).catch(
        content.entry.includes('/') && added.length > 0 ? warn : refuse,
      );
    }
    if (index === arrived.length)
      for (const load of loads.slice(index, index + 1 + Math.floor(index * BATCH_SHARE))) arrived.push(await load);
    // A scene that is still arriving would replace whatever was added before it.
    if (waits) await documentOpened(workbench);
    const loaded = arrived[index];
    if (!loaded) continue;
    if (context.signal.aborted) {
      discard(loaded);
      continue;
    }
    // A card's place and a first declared unit depend on all that came before, and what follows depends on that unit.
    const standsAlone = isPicture || (loaded.model.millimetresPerUnit !== undefined && !workbench.scene.unit);
    if (standsAlone) addBatch();
    const rotation = STANDING_ROTATIONS[keepCoordinates ? '+y' : loaded.model.upAxis];
    const { factor, changes } = keepCoordinates ? { factor: 1, changes: [] } : realSizeOf(workbench, loaded.model);
    const position = isPicture && !keepCoordinates ? besideScene(workbench, loaded.info.bounds) : ([0, 0, 0] as const);
    const onAdded = (node: NodeId): void => {
      if (isPicture) chooseSource(workbench, { kind: 'texture', node, index: 0 });
    };
    const scale = [factor, factor, factor] as const;
    const node = { name, position, rotation, scale };
    batch.push({ name, content, loaded, node, changes, onAdded });
    if (standsAlone) addBatch();
  }
  frameAdded();
  await firstPicture?.present(added);
}
