import * as vec3 from '../../geometry/maths/vec3.ts';
import { createMask, type Band } from '../remesh/band.ts';
import { findCells } from '../remesh/cells.ts';
import { contourCells, type Contour } from '../remesh/contour.ts';
import { RemeshError } from '../remesh/errors.ts';
import { BRICK_SIDE } from '../remesh/grid.ts';
import { planSlabs } from '../remesh/slabs.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { fieldKernel, type Field } from './grid.ts';

/** The band that holds every brick but the last along each axis, which the remesher needs to be empty. */
function fullBand(work: Workspace, [width, height, depth]: vec3.Vec3): Band {
  const map = new Uint32Array(2 * Math.ceil((width * height * depth) / 32));
  const keys = new Uint32Array((width - 1) * (height - 1) * (depth - 1));
  for (let key = 0, count = 0; key < width * height * depth; key++) {
    if (key % 32 === 0) map[2 * (key >> 5) + 1] = count;
    const row = Math.floor(key / width);
    if (key % width === width - 1 || row % height === height - 1 || row >= height * (depth - 1)) continue;
    map[2 * (key >> 5)] |= 1 << (key % 32);
    keys[count++] = key;
  }
  const [brickMap, brickKeys] = [work.upload('brick map', map), work.upload('brick keys', keys)];
  return { grid: { bricks: [width, height, depth] }, brickMap, brickKeys, brickCount: keys.length };
}

/** The closed, manifold surface around a field's negative corners, by the remesher's contouring. `ifEmpty` is the refusal if there are none. */
export async function contourField(work: Workspace, { grid, values }: Field, ifEmpty: string): Promise<Contour> {
  const { size: fieldSize, origin, voxelSize } = grid;
  const bricks = vec3.add(vec3.scale(fieldSize, 1 / BRICK_SIDE), [1, 1, 1]);
  const band = fullBand(work, bricks);
  const inside = createMask(work, band, 'inside corners');
  const field = { ...band, fieldSize, values, inside };
  await work.run({ kernel: fieldKernel('contour', 'signs'), items: band.brickCount, cost: 32 }, field);
  if (!new Uint32Array(await work.read(inside, inside.size)).some(Boolean)) throw new RemeshError(ifEmpty);
  const signs = { inside, thickZone: createMask(work, band, 'thickened corners') };
  const inBricks = { origin, voxelSize, bricks };
  const cells = await findCells(work, inBricks, band, signs);
  return contourCells(work, { grid: inBricks, band, cells, slabs: planSlabs(work, cells.layers) }, (slab, bindings) =>
    work.run({ kernel: fieldKernel('contour', 'placeVertices'), items: slab.vertices }, { ...field, ...bindings }),
  );
}

/** Of the largest piece's volume. Clumps of floaters are smaller. */
export const LEAST_PIECE = 0.002;
