/** Where a scene's meshes are, and where the ground lies under them. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { elementCount } from '../../geometry/meshes/mesh.ts';
import { batchesOf, forEachShown } from './batches.ts';
import type { GpuMeshes, PlacedPiece } from './gpu-meshes.ts';
import type { MeshObject } from './mesh-view.ts';

type Placed = Pick<MeshObject, 'meshes' | 'worldFromModel' | 'groundHeight'>;

interface Extent {
  readonly box: bounds.Bounds;
  readonly lowest: number;
}

/** A larger piece is judged by an even sample of its vertices, so that turning it never holds up a frame. */
const MOST_VERTICES = 100_000;

/** The height of a piece's lowest vertex. If the piece is tilted, that lies above the lowest corner of its box. */
function lowestOf({ shape, geometry }: PlacedPiece, worldFromPrimitive: Mat4, ofBox: number): number {
  const [x, y, z, offset] = [1, 5, 9, 13].map((entry) => worldFromPrimitive[entry]);
  const isTilted = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < (1 - 1e-9) * Math.hypot(x, y, z);
  const isOnlyOnGpu = geometry.revision !== undefined || geometry.elementCount !== elementCount(shape);
  if (!isTilted || isOnlyOnGpu) return ofBox;
  const { positions } = shape;
  const step = 3 * Math.ceil(positions.length / 3 / MOST_VERTICES);
  let lowest = Infinity;
  for (let at = 0; at < positions.length; at += step)
    lowest = Math.min(lowest, x * positions[at] + y * positions[at + 1] + z * positions[at + 2]);
  return lowest + offset;
}

function measure(meshes: GpuMeshes, worldFromModel: Mat4): Extent {
  const runs = batchesOf(meshes)
    .flatMap((batch) => batch.runs.map((run) => ({ run, box: bounds.transform(run.bounds, worldFromModel) })))
    .sort((a, b) => a.box.min[1] - b.box.min[1]);
  let lowest = Infinity;
  for (const { run, box } of runs) {
    if (box.min[1] >= lowest) break;
    forEachShown(meshes, run, (piece) => {
      const worldFromPrimitive = mat4.multiply(worldFromModel, piece.modelFromPrimitive);
      const ofBox = -bounds.reachAlong(piece.geometry.bounds, worldFromPrimitive, [0, -1, 0]);
      if (ofBox < lowest) lowest = Math.min(lowest, lowestOf(piece, worldFromPrimitive, ofBox));
    });
  }
  return { box: runs.map(({ box }) => box).reduce(bounds.union, bounds.EMPTY), lowest };
}

/** Several objects may show the same meshes, each in its own place. */
const MOST_REMEMBERED = 256;
const measured = new WeakMap<GpuMeshes, Map<string, Extent>>();

function extentOf({ meshes, worldFromModel }: Placed): Extent {
  const known = measured.get(meshes) ?? measured.set(meshes, new Map()).get(meshes)!;
  const key = worldFromModel.join();
  if (known.size > MOST_REMEMBERED) known.clear();
  return known.get(key) ?? known.set(key, measure(meshes, worldFromModel)).get(key)!;
}

/** Around all that the objects show, in world space, but not always tightly. */
export const boxAround = (objects: readonly Placed[]): bounds.Bounds =>
  objects.map((object) => extentOf(object).box).reduce(bounds.union, bounds.EMPTY);

/** The height of the lowest point that the objects show, or 0 if they show none. */
export function groundUnder(objects: readonly Placed[]): number {
  const lowest = objects.reduce((least, each) => Math.min(least, each.groundHeight ?? extentOf(each).lowest), Infinity);
  return Number.isFinite(lowest) ? lowest : 0;
}
