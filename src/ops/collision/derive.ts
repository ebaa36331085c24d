import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SectionPlane } from '../../geometry/meshes/section.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { CollisionSurface } from '../../geometry/walking/collision-surface.ts';
import { entrance, hasRoom } from '../../geometry/walking/route.ts';
import { topsAt } from '../../geometry/walking/walk.ts';
import { CoverGrid } from './cover-grid.ts';
import { coverMeshes, coverSplats, type Cover } from './cover.ts';

export interface SolidObject {
  readonly model: Model;
  readonly streams: readonly SplatStream[];
  readonly worldFromModel: mat4.Mat4;
}

export interface WalkSetting {
  /** In world space, without stray splats. */
  readonly box: bounds.Bounds;
  readonly start: { readonly position: Vec3; readonly target: Vec3 };
  /** Without it, one is chosen from the start view and the scene's size. */
  readonly eyeHeight?: number;
  /** What they cut away is not in the way. */
  readonly sections?: readonly SectionPlane[];
}

/** Along the box's longest side. */
const MOST_CELLS = 800;
/** How many cells high a walker's eyes are, where the scene's size allows, and at the least. */
const EYE_CELLS = { usual: 12, least: 5 };

/** Shares of the scene's width. A capture is mostly seen from where its photographer stood, and a mesh often from the air. */
const MOST_STANDING_SHARES = { mesh: 1 / 12, capture: 1 / 4 };

const EYE_METRES = 1.6;
/** A scene of such a width is taken to be in metres. */
const WIDTHS_IN_METRES = [10, 200];
/** Any other is taken to be this many eye heights wide. */
const USUAL_WIDTH_IN_EYES = 16;
/** In waypoints. What is seen from the air and has less ground than this is a thing to look at, and no place. */
const ROOM_OF_A_PLACE = 600;

/** With a margin, since a bare floor or wall may have so few splats that they count as strays. A box that is too large for the walker is cut to the part around the start. */
function boxToCover({ box, start, eyeHeight = Infinity }: WalkSetting): bounds.Bounds {
  const margin = 0.05 * bounds.longestSide(box);
  const most = (eyeHeight * MOST_CELLS) / EYE_CELLS.least;
  const ranges = [0, 1, 2].map((axis) => {
    const [low, high] = [box.min[axis] - margin, box.max[axis] + margin];
    const from = Math.max(low, Math.min(start.position[axis] - most / 2, high - most));
    return [from, Math.min(high, from + most)];
  });
  const [min, max] = [0, 1].map((end): Vec3 => [ranges[0][end], ranges[1][end], ranges[2][end]]);
  return { min, max };
}

function widthOf({ box }: WalkSetting): number {
  const [x, , z] = bounds.size(box);
  return Math.max(x, z);
}

/** How high the start view is above the ground around it. Undefined if that is too high for someone who stands there. */
function standingHeight(grid: CoverGrid, setting: WalkSetting, kind: 'mesh' | 'capture'): number | undefined {
  const [{ position }, surface] = [setting.start, grid.surface(grid.cell)];
  const offsets = [-12, -8, -4, 0, 4, 8, 12].map((cells) => cells * grid.cell);
  const heights = offsets
    .flatMap((x) => offsets.map((z) => topsAt(surface, vec3.add(position, [x, 0, z]))))
    .map((tops) => position[1] - (tops.findLast((top) => top < position[1]) ?? -Infinity))
    .sort((a, b) => a - b);
  const height = heights[heights.length >> 1];
  return height <= widthOf(setting) * MOST_STANDING_SHARES[kind] ? height : undefined;
}

const usualEyeHeight = (width: number): number =>
  width >= WIDTHS_IN_METRES[0] && width <= WIDTHS_IN_METRES[1] ? EYE_METRES : width / USUAL_WIDTH_IN_EYES;

function coverOf(grid: CoverGrid, sections: readonly SectionPlane[]): Cover {
  if (sections.length === 0) return (x, y, z, layers) => grid.add(x, y, z, layers);
  const planes = sections.map(({ point, normal }) => [
    ...normal,
    vec3.dot(normal, vec3.subtract(point, grid.origin)) / grid.cell,
  ]);
  return (x, y, z, layers) => {
    if (planes.every((plane) => plane[0] * x + plane[1] * y + plane[2] * z <= plane[3])) grid.add(x, y, z, layers);
  };
}

/** Returns undefined for a scene with no room to walk in. It holds one object at a time, and one block of its splats. */
export async function deriveCollisionSurface(
  objects: AsyncIterable<SolidObject> | Iterable<SolidObject>,
  setting: WalkSetting,
): Promise<CollisionSurface | undefined> {
  const { sections = [], start } = setting;
  if (!(bounds.longestSide(setting.box) > (setting.eyeHeight ?? 0))) return undefined;
  const box = boxToCover(setting);
  const grid = new CoverGrid(
    box,
    Math.max(bounds.longestSide(box) / MOST_CELLS, (setting.eyeHeight ?? 0) / EYE_CELLS.usual),
  );
  const toCells = 1 / grid.cell;
  const gridFromWorld = mat4.compose(vec3.scale(grid.origin, -toCells), [0, 0, 0, 1], [toCells, toCells, toCells]);
  const forSplats = coverOf(
    grid,
    sections.filter(({ sparesSplats }) => !sparesSplats),
  );
  let isCapture = false;
  for await (const { model, streams, worldFromModel } of objects) {
    const gridFromModel = mat4.multiply(gridFromWorld, worldFromModel);
    coverMeshes(coverOf(grid, sections), grid.size, model, gridFromModel);
    for (const { blocks } of streams) for await (const block of blocks) coverSplats(forSplats, block, gridFromModel);
    isCapture ||= streams.length > 0;
  }
  const known = setting.eyeHeight ?? standingHeight(grid, setting, isCapture ? 'capture' : 'mesh');
  const eyeHeight = Math.max(known ?? usualEyeHeight(widthOf(setting)), EYE_CELLS.least * grid.cell);
  const factor = clamp(Math.round(eyeHeight / EYE_CELLS.usual / grid.cell), 1, MOST_CELLS);
  const surface = grid.coarsened(factor).surface(eyeHeight);
  const place = entrance(surface, start.position, start.target);
  return place && (known !== undefined || hasRoom(surface, place, ROOM_OF_A_PLACE)) ? surface : undefined;
}
