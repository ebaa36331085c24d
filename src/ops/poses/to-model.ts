/** Turns the mapper's state into plain data, in the photos' own pixels and a chosen frame. */
import type { FoundLens, SparseModel, SparseScene } from '../../geometry/captures/sparse-model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { pixelsPerWorkingPixel, type Lens } from './lens.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import type { MappedPhoto } from './photo.ts';
import type { Reconstruction } from './reconstruction.ts';
import { applySimilarity, type Similarity } from '../../geometry/maths/similarity.ts';

function foundLens({ values: [focal, k1, k2, cx, cy, stretch, isFisheye] }: Lens, photo: MappedPhoto): FoundLens {
  const [{ width, height }, unit] = [photo, pixelsPerWorkingPixel(photo)];
  const [fx, fy] = [unit * focal, unit * focal * stretch];
  return {
    width,
    height,
    fx,
    fy,
    cx: width / 2 + unit * cx,
    cy: height / 2 + unit * cy,
    radial: [k1, k2],
    isFisheye: isFisheye !== 0,
  };
}

const inOrder = ({ posed }: Reconstruction): number[] => posed.toSorted((a, b) => a - b);

export function placedTracks({ support }: Reconstruction): number[] {
  const placed: number[] = [];
  for (let track = 0; track < support.length; track++) if (support[track] > 0) placed.push(track);
  return placed;
}

export function toScene(
  scene: Reconstruction,
  photos: readonly MappedPhoto[],
  frame: Similarity,
  tracks: readonly number[],
): SparseScene {
  const [lenses, indexOfLens] = [[] as FoundLens[], new Map<Lens, number>()];
  const cameras = inOrder(scene).map((photo) => {
    const [{ rotation, centre }, lens] = [scene.poses[photo]!, scene.lenses[photo]];
    if (!indexOfLens.has(lens)) indexOfLens.set(lens, lenses.push(foundLens(lens, photos[photo])) - 1);
    return {
      name: photos[photo].name,
      lens: indexOfLens.get(lens)!,
      position: applySimilarity(frame, centre),
      rotation: mat3.nearestQuat(mat3.multiply(frame.rotation, mat3.transpose(rotation))),
    };
  });
  const [positions, colors] = [new Float64Array(3 * tracks.length), new Uint8Array(3 * tracks.length)];
  tracks.forEach((track, point) => {
    const [position, used] = [applySimilarity(frame, vec3.at(scene.positions, track)), scene.usedSightings(track)];
    for (let k = 0; k < 3; k++) {
      let sum = 0;
      for (const sighting of used) sum += (scene.tracks.colors[sighting] >>> (8 * k)) & 255;
      colors[3 * point + k] = Math.round(sum / used.length);
      positions[3 * point + k] = position[k];
    }
  });
  return { lenses, cameras, positions, colors };
}

export function toModel(scene: Reconstruction, photos: readonly MappedPhoto[], frame: Similarity): SparseModel {
  const [tracks, { places, photoFromSighting }] = [placedTracks(scene), scene.tracks];
  const cameraFromPhoto = new Uint32Array(photos.length);
  inOrder(scene).forEach((photo, camera) => (cameraFromPhoto[photo] = camera));
  const total = tracks.reduce((sum, track) => sum + scene.support[track], 0);
  const [errors, trackStarts] = [new Float64Array(tracks.length), new Uint32Array(tracks.length + 1)];
  const [sightingCameras, sightingPixels] = [new Uint32Array(total), new Float64Array(2 * total)];
  let next = 0;
  tracks.forEach((track, point) => {
    for (const sighting of scene.usedSightings(track)) {
      const photo = photos[photoFromSighting[sighting]];
      const unit = pixelsPerWorkingPixel(photo);
      errors[point] += (unit * Math.sqrt(scene.squaredError(sighting))) / scene.support[track];
      sightingPixels[2 * next] = photo.width / 2 + unit * places[2 * sighting];
      sightingPixels[2 * next + 1] = photo.height / 2 + unit * places[2 * sighting + 1];
      sightingCameras[next++] = cameraFromPhoto[photoFromSighting[sighting]];
    }
    trackStarts[point + 1] = next;
  });
  return { ...toScene(scene, photos, frame, tracks), errors, trackStarts, sightingCameras, sightingPixels };
}
