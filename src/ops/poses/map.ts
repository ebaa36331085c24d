/** From verified matches to cameras and points. */
import { refuse } from '../../formats/format-error.ts';
import type { PhotoPair } from '../../geometry/captures/features.ts';
import type { SparseModel, SparseScene } from '../../geometry/captures/sparse-model.ts';
import { firstLenses } from './first-lenses.ts';
import { chooseFirstPair, isPromising, type FirstPair } from './first-pair.ts';
import { gpsFrame, uprightFrame } from './frame.ts';
import { linkedGroups } from './groups.ts';
import { begin, closeLoops, grow, polish } from './grow.ts';
import type { Lens } from './lens.ts';
import { bendLongLoop } from './long-loops.ts';
import type { MappedPhoto } from './photo.ts';
import { Reconstruction } from './reconstruction.ts';
import { isSound } from './soundness.ts';
import { placedTracks, toModel, toScene } from './to-model.ts';
import { buildTracks } from './tracks.ts';
import { triangulate } from './triangulate.ts';
import { closePairs, fitsModel } from './trusted-pairs.ts';
import { unfold } from './unfold.ts';
import { explainUnplaced, FEWEST_PHOTOS, type UnplacedPhoto } from './unplaced.ts';
import type { VerifiedPair } from './verify.ts';

const MAX_STARTS = 5;
const MAX_LONG_LOOPS = 4;
const REPORT_MS = 250;
const REPORTED_POINTS = 10_000;

export interface Mapped {
  readonly model: SparseModel;
  readonly unplaced: readonly UnplacedPhoto[];
  /** Whether GPS gave the model metres, with x east and z north. Either way, y is down. */
  readonly isInMetres: boolean;
}

function refuseCapture(photos: readonly MappedPhoto[], pairs: readonly VerifiedPair[], hasMoved: boolean): never {
  const bare = explainUnplaced(photos, pairs, new Set()).filter(({ cause }) => cause === 'featureless');
  if (bare.length > photos.length / 2)
    refuse('the photos show too little detail. Take sharp, well-lit photos of surfaces that have some texture');
  const groups = linkedGroups(photos.length, pairs.filter(isPromising));
  if (!hasMoved && groups.some(({ length }) => length >= Math.max(FEWEST_PHOTOS, photos.length / 2)))
    refuse(
      'the camera only turned, or hardly moved, so the photos show no depth. Walk around the subject between photos',
    );
  refuse('the photos overlap too little. Take them in smaller steps, so that each spot is in three photos or more');
}

/** The same cameras, with the points that more pairs give. */
function withPairs(
  old: Reconstruction,
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
): Reconstruction {
  const scene = new Reconstruction(buildTracks(photos, pairs), old.lenses);
  for (const photo of old.posed) scene.addPhoto(photo, old.poses[photo]!);
  for (let track = 0; track < scene.tracks.count; track++) triangulate(scene, track);
  return scene;
}

/** Grows a model on the trusted pairs, then on all that do not contradict it. */
function reconstruct(
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
  start: { readonly trusted: readonly VerifiedPair[]; readonly lenses: readonly Lens[]; readonly first: FirstPair },
  onPosed: (scene: Reconstruction) => void,
): Reconstruction {
  const copies = new Map(start.lenses.map((lens) => [lens, { ...lens }]));
  const draft = new Reconstruction(
    buildTracks(photos, start.trusted),
    start.lenses.map((lens) => copies.get(lens)!),
  );
  begin(draft, photos, start.first);
  grow(draft, photos, () => onPosed(draft));
  if (draft.posed.length < FEWEST_PHOTOS) return draft;

  const believed = new Set(start.trusted);
  const doubted = (judge: Reconstruction): VerifiedPair[] => {
    for (const verified of pairs)
      if (
        believed.has(verified) ||
        verified.pair.some((photo) => !judge.poses[photo]) ||
        fitsModel(judge, photos, verified)
      )
        believed.add(verified);
    return pairs.filter((verified) => !believed.has(verified));
  };
  const rebuilt = (old: Reconstruction): Reconstruction => {
    const scene = withPairs(old, photos, [...believed]);
    closeLoops(scene, photos);
    return scene;
  };
  let left = doubted(draft);
  let scene = rebuilt(draft);
  for (let loop = 0; loop < MAX_LONG_LOOPS && bendLongLoop(scene, [...believed], left); loop++) {
    left = doubted(withPairs(scene, photos, [...believed]));
    scene = rebuilt(scene);
  }
  grow(scene, photos, () => onPosed(scene));
  if (scene.posed.length > draft.posed.length) closeLoops(scene, photos);
  return scene;
}

/** The sound model with most photos, of those that a few starts give. It may have fewer than three. */
function largestModel(
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
  onScene?: (scene: SparseScene) => void,
): Reconstruction | undefined {
  const [close, lenses] = [closePairs(photos, pairs), firstLenses(photos, pairs)];
  const models: Reconstruction[] = [];
  const mostPosed = (): number => Math.max(0, ...models.map(({ posed }) => posed.length));
  let reportedMs = -Infinity;
  const report = (scene: Reconstruction): void => {
    if (!onScene || scene.posed.length <= mostPosed() || performance.now() - reportedMs < REPORT_MS) return;
    const placed = placedTracks(scene);
    const step = Math.ceil(placed.length / REPORTED_POINTS);
    onScene(
      toScene(
        scene,
        photos,
        uprightFrame(scene, photos),
        placed.filter((_, i) => i % step === 0),
      ),
    );
    reportedMs = performance.now();
  };

  // A poor start, or one in the smaller of two places, leaves most photos out. Then those are started from.
  const tried = new Set<PhotoPair>();
  const isFresh = ({ pair }: VerifiedPair): boolean =>
    !tried.has(pair) && !models.some(({ poses }) => poses[pair[0]] && poses[pair[1]]);
  while (tried.size < MAX_STARTS && mostPosed() <= photos.length / 2) {
    const closeFirst = chooseFirstPair(photos, lenses, close.filter(isFresh));
    const first = closeFirst ?? chooseFirstPair(photos, lenses, pairs.filter(isFresh));
    if (!first) break;
    tried.add(first.pair);
    const scene = reconstruct(photos, pairs, { trusted: closeFirst ? close : pairs, lenses, first }, report);
    if (isSound(scene)) models.push(scene);
  }
  return models.find(({ posed }) => posed.length === mostPosed());
}

/** Poses the largest group of photos that it can, and refuses if there is none. `onScene` sees the model grow. */
export function mapPhotos(
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
  onScene?: (scene: SparseScene) => void,
): Mapped {
  const first = largestModel(photos, pairs, onScene);
  if (!first || first.posed.length < FEWEST_PHOTOS) refuseCapture(photos, pairs, first !== undefined);
  const unfolded = unfold(first, photos, pairs);
  const best = unfolded ? largestModel(photos, unfolded.pairs, onScene) : first;
  if (!best || best.posed.length < FEWEST_PHOTOS)
    refuse(
      'the photos are too far apart to tell which side of the subject each shows. Take them in smaller steps, and name them in order',
    );

  polish(best, photos);
  const inMetres = gpsFrame(best, photos);
  return {
    model: toModel(best, photos, inMetres ?? uprightFrame(best, photos)),
    unplaced: explainUnplaced(photos, pairs, new Set(best.posed), unfolded?.unsure),
    isInMetres: inMetres !== undefined,
  };
}
