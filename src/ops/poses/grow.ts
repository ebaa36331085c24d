/** Incremental mapping: poses one photo after another, and adjusts seldom, locally and on few points. */
import { adjustBundle } from './bundle.ts';
import { ORIGIN, type FirstPair } from './first-pair.ts';
import { workingSide, type Lens } from './lens.ts';
import type { MappedPhoto } from './photo.ts';
import type { Reconstruction } from './reconstruction.ts';
import { MIN_INLIERS, resect, SAME_FOCAL } from './resect.ts';
import { spreadPoints } from './spread-points.ts';
import { triangulate, triangulateFrom } from './triangulate.ts';
import { MAX_DRIFT } from './trusted-pairs.ts';

/** Everything is adjusted each time that the model has grown by this factor, so the work stays linear. */
const GROWTH = 1.3;
/** In between, the latest photos are adjusted after every few. */
const [LOCAL_EVERY, LOCAL_PHOTOS] = [4, 8];
const ROUGH = { perCell: 3, maxIterations: 10, tolerance: 0.01 };
const PATIENT = { ...ROUGH, maxIterations: 15, tolerance: 0.003 };
const FINE = { perCell: 12, maxIterations: 12, tolerance: 1e-3 };
/** While the model is smaller, its photos are asked again which lens they fit. */
const YOUNG_MODEL = 12;
const MAX_CLOSING_ROUNDS = 4;

function adjust(
  scene: Reconstruction,
  all: readonly MappedPhoto[],
  photos: readonly number[],
  effort: typeof ROUGH,
): void {
  const freesLenses = photos.length === scene.posed.length && photos.length > 2;
  adjustBundle(scene, { ...effort, photos, freesLenses, points: spreadPoints(scene, all, photos, effort.perCell) });
  for (const track of scene.tracksOf(photos)) triangulate(scene, track);
}

/** Photos that were given different lenses while the model was rough share one again if those have come to agree. */
function mergeLenses({ lenses, posed }: Reconstruction): void {
  const users = new Map<Lens, number[]>();
  for (const photo of posed) users.set(lenses[photo], [...(users.get(lenses[photo]) ?? []), photo]);
  const kept: Lens[] = [];
  for (const [lens, photos] of [...users].sort((a, b) => b[1].length - a[1].length)) {
    const same = kept.find(
      ({ kind, values }) => kind === lens.kind && Math.abs(Math.log(values[0] / lens.values[0])) < SAME_FOCAL,
    );
    if (same) for (const photo of photos) lenses[photo] = same;
    else kept.push(lens);
  }
}

function reviewLenses(scene: Reconstruction): void {
  for (const photo of scene.posed) {
    const found = scene.lenses[photo].hasExif ? undefined : resect(scene, photo);
    if (found && found.lens !== scene.lenses[photo])
      [scene.poses[photo], scene.lenses[photo]] = [found.pose, found.lens];
  }
}

/** Poses the photo that sees most points, of those that have not failed with about as many. */
function poseNext(scene: Reconstruction, failedWith: Uint32Array): boolean {
  const { pointsInView, poses } = scene;
  for (;;) {
    let photo = -1;
    pointsInView.forEach((count, other) => {
      const isWorthTrying = !poses[other] && count >= MIN_INLIERS && count > 1.2 * failedWith[other];
      if (isWorthTrying && (photo < 0 || count > pointsInView[photo])) photo = other;
    });
    if (photo < 0) return false;
    const found = resect(scene, photo);
    if (found) {
      scene.lenses[photo] = found.lens;
      scene.addPhoto(photo, found.pose);
      triangulateFrom(scene, photo);
      return true;
    }
    failedWith[photo] = pointsInView[photo];
  }
}

function adjustAll(scene: Reconstruction, photos: readonly MappedPhoto[]): void {
  const { posed } = scene;
  const isYoung = posed.length < YOUNG_MODEL;
  if (isYoung && posed.length > 2) reviewLenses(scene);
  mergeLenses(scene);
  adjust(scene, photos, posed, isYoung ? PATIENT : ROUGH);
}

export function begin(scene: Reconstruction, photos: readonly MappedPhoto[], { pair, pose }: FirstPair): void {
  scene.addPhoto(pair[0], ORIGIN);
  scene.addPhoto(pair[1], pose);
  triangulateFrom(scene, pair[1]);
  adjustAll(scene, photos);
}

/** Poses all the photos that can be reached, and calls `onPosed` after each. */
export function grow(scene: Reconstruction, photos: readonly MappedPhoto[], onPosed: () => void): void {
  const { posed } = scene;
  const failedWith = new Uint32Array(photos.length);
  let [adjustedAll, adjustedSome] = [posed.length, posed.length];
  while (posed.length < photos.length) {
    const isStuck = !poseNext(scene, failedWith);
    if (isStuck && adjustedAll === posed.length) return;
    if (isStuck || posed.length >= GROWTH * adjustedAll) {
      adjustAll(scene, photos);
      adjustedAll = adjustedSome = posed.length;
      if (isStuck) failedWith.fill(0);
    } else if (posed.length >= adjustedSome + LOCAL_EVERY) {
      adjust(scene, photos, posed.slice(-LOCAL_PHOTOS), ROUGH);
      adjustedSome = posed.length;
    }
    onPosed();
  }
}

/**
 * Where a path comes back to its start, a point agrees with the photos of one end and just misses those of the other.
 * Adjusting with those sightings too pulls the ends together, since a long chain bends easily.
 */
export function closeLoops(scene: Reconstruction, photos: readonly MappedPhoto[]): void {
  const { posed, support, tracks } = scene;
  const driftsOf = photos.map((photo) => (MAX_DRIFT * workingSide(photo)) ** 2);
  const torn = (track: number): number[] => {
    if (tracks.starts[track + 1] - tracks.starts[track] < support[track] + 2) return [];
    const near = scene
      .posedSightings(track)
      .filter((sighting) => scene.squaredError(sighting) < driftsOf[tracks.photoFromSighting[sighting]]);
    return near.length >= support[track] + 2 ? near : [];
  };
  const countUsed = (): number => support.reduce((sum, count) => sum + count, 0);
  for (let round = 0; round < MAX_CLOSING_ROUNDS; round++) {
    const [used, ties] = [countUsed(), spreadPoints(scene, photos, posed, ROUGH.perCell, torn)];
    const tied = new Set(ties.map(([sighting]) => tracks.trackFromSighting[sighting]));
    const whole = (track: number): number[] => (tied.has(track) ? [] : scene.usedSightings(track));
    const points = [...ties, ...spreadPoints(scene, photos, posed, ROUGH.perCell, whole)];
    adjustBundle(scene, { ...PATIENT, photos: posed, freesLenses: true, points });
    for (let track = 0; track < tracks.count; track++) triangulate(scene, track);
    if (countUsed() < 1.01 * used) return;
  }
}

/** The last adjustment, on many more points. */
export function polish(scene: Reconstruction, photos: readonly MappedPhoto[]): void {
  mergeLenses(scene);
  adjust(scene, photos, scene.posed, FINE);
}
