/** Structure from motion, stage by stage. It knows no store, and reports through messages. */
import { proxy } from 'comlink';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { prepareMatching } from '../../engine/poses/matcher.ts';
import { Sift } from '../../engine/poses/sift.ts';
import { refuse } from '../../formats/format-error.ts';
import { meanError, type SparseScene } from '../../geometry/captures/sparse-model.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { gatherPhotos, type Gathered } from '../../ops/poses/gather.ts';
import { isRarePhoto, videosAmong } from '../../ops/poses/sources.ts';
import type { PoseTeam } from '../../ops/poses/team.ts';
import { describeUnplaced, FEWEST_PHOTOS, type UnplacedPhoto } from '../../ops/poses/unplaced.ts';
import { extractAll } from './extract.ts';
import { linkPhotos, withFisheyes } from './link.ts';
import type { FoundPoses, PoseMessage, PoseStage, SearchMemory } from './results.ts';

export interface PoseSearch {
  readonly gpu: Gpu;
  readonly team: PoseTeam;
  /** The most that are kept of one photo. */
  readonly features: number;
  readonly signal: AbortSignal;
  readonly onMessage: (message: PoseMessage) => void;
  readonly memory?: SearchMemory;
}

export async function searchPoses(files: readonly SourceFile[], search: PoseSearch): Promise<FoundPoses> {
  const { gpu, team, signal, onMessage, memory } = search;
  const once = async <Result>(stage: string, work: () => Promise<Result>): Promise<Result> => {
    const recalled = (await memory?.recall(stage)) as Result | undefined;
    const result = recalled ?? (await work());
    if (!recalled) memory?.keep(stage, result);
    return result;
  };
  const begin = (stage: PoseStage): ((share: number) => void) => {
    onMessage({ kind: 'progress', stage, share: 0 });
    return (share) => onMessage({ kind: 'progress', stage, share });
  };
  const gather = (): Promise<Gathered> => gatherPhotos(files, team, begin('reading'));
  const [{ photos: given, areFrames, warnings }, sift, kernels] = await Promise.all([
    videosAmong(files).length > 0 ? once('frames', gather) : gather(),
    Sift.prepare(gpu),
    prepareMatching(gpu),
  ]);

  const reading = team.run((tasks) => tasks.readAllFacts(areFrames ? [] : given));
  const control = { signal, memory, onProgress: begin('features') };
  const described = await extractAll(sift, given, search.features, control).finally(() => sift.release());
  const facts = await reading;
  const photos = described.flatMap((found, i) =>
    found ? { ...found.features, ...facts[i], name: given[i].path } : [],
  );
  const descriptors = described.flatMap((found) => (found ? [found.descriptors] : []));
  const unread = given.flatMap((file, i): UnplacedPhoto | [] =>
    described[i] ? [] : { name: file.path, cause: isRarePhoto(file) ? 'format' : 'damaged' },
  );
  if (photos.length < FEWEST_PHOTOS) refuse(describeUnplaced(unread, 1).join('. '));

  const { pairs, fisheyeFocals } = await once('pairs', () =>
    linkPhotos(photos, descriptors, { gpu, kernels, team, signal, onProgress: begin('matching') }),
  );

  const onMapped = begin('mapping');
  const onScene = (scene: SparseScene): void => {
    onMapped((0.8 * scene.cameras.length) / photos.length);
    onMessage({ kind: 'scene', scene });
  };
  const { model, unplaced, isInMetres } = await team.run((tasks) =>
    tasks.mapPhotos(withFisheyes(photos, fisheyeFocals), pairs, proxy(onScene)),
  );
  const { lenses, cameras, positions, colors } = model;
  const posed = new Set(cameras.map(({ name }) => name));
  const placed = given.filter(({ path }) => posed.has(path));
  return {
    photos: given.length,
    posed: cameras.length,
    points: model.errors.length,
    error: meanError(model),
    unplaced: [...unread, ...unplaced],
    isInMetres,
    scene: { lenses, cameras, positions, colors },
    model: await team.run((tasks) => tasks.writeColmap(model)),
    images: placed.map(({ path, blob }) => ({ path: `images/${path}`, blob })),
    masks: placed.flatMap(({ path, mask }) => (mask ? { path: `masks/${path}.png`, blob: mask } : [])),
    areFrames,
    warnings,
  };
}
