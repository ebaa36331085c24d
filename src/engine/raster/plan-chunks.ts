/** Decides which of a model's primitives go on and off the GPU together. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { elementCount, type Primitive } from '../../geometry/meshes/mesh.ts';
import type { Model } from '../../geometry/models/model.ts';
import { hasDepthCue, type GeometryPlan } from './packs.ts';

export interface ChunkPlans {
  readonly plans: readonly GeometryPlan[];
  /** By primitive, the indices of its placements. Absent if it has none, or nothing to draw. */
  readonly placementsOf: readonly (readonly number[] | undefined)[];
}

/** From here on, the GPU takes longer over a primitive than the CPU over its draw call. */
const MAX_JOINED_ELEMENTS = 8192;

/** In a joined pack, where each vertex also names its piece. */
function packedBytes({ positions, indices, normals, colors, uvs = [] }: Primitive): number {
  return indices.byteLength + (positions.length / 3) * (16 + (normals ? 12 : 0) + (colors ? 4 : 0) + 8 * uvs.length);
}

/** One with more vertices than corners shares its arrays with others, and a copy would waste memory. */
function mayJoin(shape: Primitive, { materials }: Model): boolean {
  return (
    shape.kind !== 'points' &&
    !shape.radii &&
    elementCount(shape) <= MAX_JOINED_ELEMENTS &&
    shape.positions.length / 3 <= shape.indices.length &&
    !hasDepthCue(shape, materials[shape.material])
  );
}

/**
 * Small primitives with the same attributes fill chunks of up to `chunkBytes` in the order of their placements, so that
 * a subtree of parts needs few chunks. Any other gets a chunk with those that share its positions.
 */
export function planChunks(model: Model, chunkBytes: number): ChunkPlans {
  const { primitives, placements, rig } = model;
  const placementsOf = Array.from<number[] | undefined>({ length: primitives.length });
  const deformed = new Set(rig?.deformers.map(({ primitive }) => primitive));
  const groups: { primitives: number[]; bytes: number }[] = [];
  const filling = new Map<string | Float32Array, (typeof groups)[number]>();
  placements.forEach(({ primitive }, placement) => {
    if (placementsOf[primitive]?.push(placement)) return;
    const shape = primitives[primitive];
    if (elementCount(shape) === 0 || bounds.isEmpty(shape.bounds)) return;
    placementsOf[primitive] = [placement];
    const joins = !deformed.has(primitive) && mayJoin(shape, model) && packedBytes(shape) <= chunkBytes;
    const key = joins ? `${shape.kind} ${!shape.normals} ${!shape.colors} ${shape.uvs?.length}` : shape.positions;
    const bytes = joins ? packedBytes(shape) : 0;
    let group = filling.get(key);
    if (!group || group.bytes + bytes > chunkBytes) {
      groups.push((group = { primitives: [], bytes: 0 }));
      filling.set(key, group);
    }
    group.primitives.push(primitive);
    group.bytes += bytes;
  });

  // A draw call covers neighbours in a pack that have one material, and it repeats them all as often as the most placed.
  const drawOrder = (a: number, b: number): number =>
    primitives[a].material - primitives[b].material || placementsOf[a]!.length - placementsOf[b]!.length;
  const plans = groups.map(({ primitives: members, bytes }) => {
    const isJoined = bytes > 0 && members.length > 1;
    return { primitives: isJoined ? members.toSorted(drawOrder) : members, isJoined };
  });
  return { plans, placementsOf };
}
