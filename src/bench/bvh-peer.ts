import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from 'three';
import { MeshBVH, SAH } from 'three-mesh-bvh';
import * as bounds from '../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
import { at } from '../geometry/maths/vec3.ts';

/** A subtree of a binary tree. */
export interface Priced {
  readonly triangles: number;
  /** Not yet divided by the root's area. */
  readonly cost: number;
  readonly area: number;
}

/** three-mesh-bvh's own prices for a node and a triangle. */
const [NODE_COST, TRIANGLE_COST] = [1, 1.25];

/** The one formula for both builders' trees: a subtree costs what its node and children do, or what a leaf would if that is less. */
export function priced(box: bounds.Bounds, below: readonly Priced[] | number): Priced {
  const [x, y, z] = bounds.size(box);
  const area = x * y + y * z + z * x;
  if (typeof below === 'number') return { area, triangles: below, cost: TRIANGLE_COST * below * area };
  const triangles = below[0].triangles + below[1].triangles;
  const asNode = NODE_COST * area + below[0].cost + below[1].cost;
  return { area, triangles, cost: Math.min(asNode, TRIANGLE_COST * triangles * area) };
}

/** three-mesh-bvh's best tree: by SAH, and split for as long as that pays. */
export class PeerBvh {
  readonly buildMs: number;
  readonly #tree: MeshBVH;
  #cost: number | undefined;

  constructor({ positions, indices }: TriangleMesh) {
    const geometry = new BufferGeometry();
    geometry.setAttribute('position', new BufferAttribute(positions, 3));
    geometry.setIndex(new BufferAttribute(indices.slice(), 1));
    const start = performance.now();
    this.#tree = new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 1, maxDepth: 64 });
    this.buildMs = performance.now() - start;
  }

  cost(): number {
    return (this.#cost ??= this.#price());
  }

  #price(): number {
    const nodes: { box: bounds.Bounds; count: number | undefined }[] = [];
    this.#tree.traverse((_, isLeaf, sides, __, count) => {
      nodes.push({ box: { min: at(sides, 0), max: at(sides, 1) }, count: isLeaf ? count : undefined });
    });
    const stack: Priced[] = [];
    for (const { box, count } of nodes.reverse()) stack.push(priced(box, count ?? stack.splice(-2)));
    return stack[0].cost / stack[0].area;
  }

  /** Throws unless nearly all of the distances along these rays are the peer's. A few graze an edge, and may differ. */
  check(rays: ArrayLike<number>, distances: ArrayLike<number>): string {
    let equal = 0;
    for (let i = 0; i < distances.length; i++) {
      const direction = new Vector3().fromArray(rays, 6 * i + 3);
      const ray = new Ray(new Vector3().fromArray(rays, 6 * i), direction.clone().normalize());
      const expected = this.#tree.raycastFirst(ray, DoubleSide)?.distance;
      const found = distances[i] * direction.length();
      if (expected === undefined ? found > 1e37 : Math.abs(found - expected) < 1e-4 * (1 + expected)) equal++;
    }
    const words = `${equal} of ${distances.length} rays end where three-mesh-bvh's do`;
    if (equal < 0.998 * distances.length) throw new Error(`only ${words}`);
    return words;
  }
}
