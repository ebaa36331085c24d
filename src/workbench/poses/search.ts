/** Structure from motion, stage by stage. It knows no store, and reports through messages. */
import { proxy } from 'comlink';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { prepareMatching } from '../../engine/poses/matcher.ts';
import { Sift } from '../../engine/poses/sift.ts';
import { refuse } from '../../formats/format-error.ts';
import { meanError, type SparseScene } from '../../geometry/captures/sparse-model.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { gatherPhotos } from '../../ops/poses/gather.ts';
import { isRarePhoto } from '../../ops/poses/sources.ts';
import type { PoseTeam } from '../../ops/poses/team.ts';
import { describeUnplaced, FEWEST_PHOTOS, type UnplacedPhoto } from '../../ops/poses/unplaced.ts';
import { extractAll } from './extract.ts';
import { linkPhotos } from './link.ts';
import type { FoundPoses, PoseMessage, PoseStage } from './results.ts';

export interface PoseSearch {
  readonly gpu: Gpu;
  readonly team: PoseTeam;
  /** The most that are kept of one photo. */
  readonly features: number;
  readonly signal: AbortSignal;
  readonly onMessage: (message: PoseMessage) => void;
}

export async function searchPoses(files: readonly SourceFile[], search: PoseSearch): Promise<FoundPoses> {
  const { gpu, team, signal, onMessage } = search;
  const begin = (stage: PoseStage): ((share: number) => void) => {
    onMessage({ kind: 'progress', stage, share: 0 });
    return (share) => onMessage({ kind: 'progress', stage, share });
  };
  const [{ photos: given, areFrames, warnings }, sift, kernels] = await Promise.all([
    gatherPhotos(files, team, begin('reading')),
    Sift.prepare(gpu),
    prepareMatching(gpu),
  ]);

  const reading = team.run((tasks) => tasks.readAllFacts(areFrames ? [] : given));
  const control = { signal, onProgress: begin('features') };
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

  const pairs = await linkPhotos(photos, descriptors, { gpu, kernels, team, signal, onProgress: begin('matching') });

  const onMapped = begin('mapping');
  const onScene = (scene: SparseScene): void => {
    onMapped((0.8 * scene.cameras.length) / photos.length);
    onMessage({ kind: 'scene', scene });
  };
  const { model, unplaced, isInMetres } = await team.run((tasks) => tasks.mapPhotos(photos, pairs, proxy(onScene)));
  const { lenses, cameras, positions, colors } = model;
  const posed = new Set(cameras.map(({ name }) => name));
  return {
    photos: given.length,
    posed: cameras.length,
    points: model.errors.length,
    error: meanError(model),
    unplaced: [...unread, ...unplaced],
    isInMetres,
    scene: { lenses, cameras, positions, colors },
    model: await team.run((tasks) => tasks.writeColmap(model)),
    images: given.filter(({ path }) => posed.has(path)).map(({ path, blob }) => ({ path: `images/${path}`, blob })),
    areFrames,
    warnings,
  };
}
