/**
 * Coats thin walls with new solid: all that is within half the thickness of their middles, meshed by surface nets. No
 * vertex of the mesh moves, so a part's flat faces and sharp edges stay true wherever the coat does not cover them.
 */
import { refuse } from '../../formats/format-error.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { triangleDistanceSquared } from '../remesh/triangle-tree.ts';
import { STYLE, type EditMesh } from './edit-mesh.ts';
import { findThin, type WallCore } from './thin-walls.ts';

/** As shares of the thickness. The radius has a margin for the corners that the mesh cuts off a round edge. */
const RADIUS = 0.56;
const CELL = { finest: 1 / 4, coarsest: 1 / 2 };
/** How many cells' faces the coat should have, and how many it may. */
const QUADS = { usual: 30_000, most: 400_000 };
/** Points of the grid are numbered with this many along each axis. */
const SIDE = 2 ** 17;
const STRIDES: Vec3 = [1, SIDE, SIDE ** 2];

interface Sample {
  /** To the coat's surface, and negative within it. */
  distance: number;
  /** The nearest of the mesh's faces. */
  face: number;
}

/** At the points of a grid of unit cells that are in the coat, or next to it. */
function sampleCoat(cores: readonly WallCore[], inGrid: (point: Vec3) => Vec3, radius: number): Map<number, Sample> {
  const samples = new Map<number, Sample>();
  const [core, reach] = [{ positions: new Float32Array(9), indices: Uint32Array.of(0, 1, 2) }, radius + 1];
  for (const { face, corners } of cores) {
    core.positions.set(corners.flatMap(inGrid));
    const { min, max } = bounds.ofPositions(core.positions);
    for (let z = Math.ceil(min[2] - reach); z <= max[2] + reach; z++) {
      for (let y = Math.ceil(min[1] - reach); y <= max[1] + reach; y++) {
        for (let x = Math.ceil(min[0] - reach); x <= max[0] + reach; x++) {
          const distance = Math.sqrt(triangleDistanceSquared(core, 0, x, y, z)) - radius;
          if (distance > 1.001) continue;
          const known = samples.get(x + SIDE * (y + SIDE * z));
          if (!known) samples.set(x + SIDE * (y + SIDE * z), { distance, face });
          else if (distance < known.distance) Object.assign(known, { distance, face });
        }
      }
    }
  }
  return samples;
}

/** Adds the coat as further shells, which cross the mesh. Returns whether there was a wall to coat. */
export async function coatThinWalls(mesh: EditMesh, thickness: number): Promise<boolean> {
  const area = (await findThin(mesh, thickness)).reduce((sum, core) => sum + core.area, 0);
  if (area === 0) return false;
  const cell = Math.max(CELL.finest * thickness, Math.min(CELL.coarsest * thickness, Math.sqrt(area / QUADS.usual)));
  if (area > QUADS.most * cell ** 2 || (mesh.size + 4 * thickness) / cell > SIDE - 16)
    refuse('its thin walls are too large for their thickness to be coated; remesh it with an offset');
  // Off the round numbers on which a part's faces lie.
  const origin = vec3.subtract(bounds.ofPositions(mesh.positions).min, vec3.scale([8.31, 8.57, 8.73], cell));
  const inGrid = (point: Vec3): Vec3 => vec3.scale(vec3.subtract(point, origin), 1 / cell);
  const samples = sampleCoat(await findThin(mesh, thickness, thickness), inGrid, (RADIUS * thickness) / cell);

  // Each edge of the grid that leaves the coat gives a quad, between the four cells around it.
  const [cells, quads] = [new Map<number, { sum: Vec3; count: number }>(), [] as { keys: number[]; face: number }[]];
  for (const [key, { distance, face }] of samples) {
    if (distance >= 0) continue;
    const point: Vec3 = [key % SIDE, Math.floor(key / SIDE) % SIDE, Math.floor(key / SIDE ** 2)];
    for (let way = 0; way < 6; way++) {
      const [axis, sign] = [way >> 1, way & 1 ? -1 : 1];
      const beyond = samples.get(key + sign * STRIDES[axis])!.distance;
      if (beyond < 0) continue;
      const crossing = vec3.at(point.with(axis, point[axis] + (sign * distance) / (distance - beyond)), 0);
      const [first, u, v] = [key + Math.min(0, sign) * STRIDES[axis], STRIDES[(axis + 1) % 3], STRIDES[(axis + 2) % 3]];
      const keys = [first - u - v, first - v, first, first - u];
      for (const each of keys) {
        const { sum = [0, 0, 0], count = 0 } = cells.get(each) ?? {};
        cells.set(each, { sum: vec3.add(sum, crossing), count: count + 1 });
      }
      quads.push({ keys: sign > 0 ? keys : keys.reverse(), face });
    }
  }
  const vertices = new Map(
    Array.from(cells, ([key, { sum, count }]) => [
      key,
      mesh.addVertex(vec3.add(origin, vec3.scale(sum, cell / count))),
    ]),
  );
  for (const { keys, face } of quads) {
    const [[a, b, c, d], look] = [
      keys.map((key) => vertices.get(key)!),
      { source: mesh.sources[face], style: STYLE.smooth },
    ];
    mesh.addFace([a, b, c], look);
    mesh.addFace([a, c, d], look);
  }
  return true;
}
