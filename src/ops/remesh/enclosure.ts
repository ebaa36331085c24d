import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Opening } from './plane-raster.ts';
import type { TriangleTree } from './triangle-tree.ts';

const RAYS_PER_POINT = 24;
/** Of the rays into a body: the share that must be stopped, and the share that must have a winding number. */
const [LEAST_STOPPED, LEAST_WOUND] = [0.8, 0.5];
/** As a share of the opening's width. Anything shallower is a sheet with a lip, such as a panel in its frame. */
const LEAST_DEPTH = 0.06;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** For each triangle that a ray meets: how far along it is, and 1 if the ray leaves through its front or else -1. */
function hitsOf(
  { positions, indices }: TriangleMesh,
  tree: TriangleTree,
  origin: Vec3,
  direction: Vec3,
): [number, number][] {
  const hits: [number, number][] = [];
  const enters = (boxes: Float32Array, at: number): boolean => {
    let [near, far] = [0, Infinity];
    for (let axis = 0; axis < 3; axis++) {
      const low = (boxes[at + axis] - origin[axis]) / direction[axis];
      const high = (boxes[at + 3 + axis] - origin[axis]) / direction[axis];
      near = Math.max(near, Math.min(low, high));
      far = Math.min(far, Math.max(low, high));
    }
    return !(near > far * (1 + 1e-9));
  };
  tree.search(enters, (triangle) => {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      vec3.subtract(vec3.at(positions, indices[3 * triangle + corner]), origin),
    );
    const sides = [vec3.cross(a, b), vec3.cross(b, c), vec3.cross(c, a)].map((side) => vec3.dot(side, direction));
    if (!(Math.min(...sides) > 0 || Math.max(...sides) < 0)) return;
    const along = vec3.dot(a, vec3.cross(b, c)) / (sides[0] + sides[1] + sides[2]);
    if (along > 0) hits.push([along, Math.sign(sides[0])]);
  });
  return hits;
}

/**
 * Whether the points of an opening look into a body. Few rays may get away. And the surfaces that a ray passes must
 * add up to a winding number other than zero, as those of a recess in a closed solid never do. An odd number of them always
 * does, so flipped faces do no harm. An opening that a surface within `tolerance` covers already is none.
 */
export function lookInto(
  mesh: TriangleMesh,
  tree: TriangleTree,
  { samples: points, width }: Pick<Opening, 'samples' | 'width'>,
  inwards: Vec3,
  tolerance: number,
): boolean {
  const [across, along] = vec3.squareTo(inwards);
  let [stopped, wound, depths] = [0, 0, 0];
  points.forEach((point, index) => {
    const origin = vec3.subtract(point, vec3.scale(inwards, tolerance));
    for (let ray = 0; ray < RAYS_PER_POINT; ray++) {
      // Spread by the cosine, so that few of them graze the plane and slip under a wall.
      const [radius, turn] = [
        Math.sqrt((ray + 0.5) / RAYS_PER_POINT),
        GOLDEN_ANGLE * (ray + RAYS_PER_POINT * index + 1),
      ];
      const rise = Math.sqrt(1 - radius ** 2);
      const sideways = vec3.add(vec3.scale(across, Math.cos(turn)), vec3.scale(along, Math.sin(turn)));
      const hits = hitsOf(mesh, tree, origin, vec3.add(vec3.scale(inwards, rise), vec3.scale(sideways, radius)));
      if (hits.length === 0 || hits.some(([distance]) => distance * rise < 2 * tolerance)) continue;
      stopped++;
      depths += rise * hits.reduce((least, [distance]) => Math.min(least, distance), Infinity) - tolerance;
      if (hits.reduce((sum, [, sign]) => sum + sign, 0) !== 0) wound++;
    }
  });
  const rays = RAYS_PER_POINT * points.length;
  return stopped >= LEAST_STOPPED * rays && wound >= LEAST_WOUND * rays && depths >= LEAST_DEPTH * width * stopped;
}
