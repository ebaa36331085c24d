/** What edits leave of a streamed scene, as far as its chunks tell without their splats. No step may be a transform. */
import * as bounds from '../maths/bounds.ts';
import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';
import * as masks from './mask.ts';
import type { EditStep, SplatEdits } from './splat-edits.ts';
import { NO_FILE, type SplatChunk, type SplatLevels } from './splat-levels.ts';

type Crop = Extract<EditStep, { kind: 'crop' }>;

const UNIT_CUBE: bounds.Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
/** Along each axis of a chunk's box. */
const SAMPLES = 6;

function overlap(a: bounds.Bounds, b: bounds.Bounds): bounds.Bounds {
  const meets = [0, 1, 2].every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);
  return meets ? { min: bounds.nearestWithin(a, b.min), max: bounds.nearestWithin(a, b.max) } : bounds.EMPTY;
}

export const mayReachUnitCube = (chunk: SplatChunk, unitFromModel: mat4.Mat4): boolean =>
  !bounds.isEmpty(overlap(UNIT_CUBE, bounds.transform(chunk.bounds, unitFromModel)));

/** How many of a chunk's finest splats a mask has. */
function countIn({ files }: SplatLevels, { levels: [finest] }: SplatChunk, mask: masks.Mask | undefined): number {
  if (finest.file === NO_FILE) return 0;
  const firstBit = files[finest.file].firstBit! + finest.first;
  return masks.size(mask, firstBit, firstBit + finest.count);
}

/** Those that act on all of a chunk. */
const cropsOf = (levels: SplatLevels, chunk: SplatChunk, { steps }: SplatEdits): Crop[] =>
  steps.filter(
    (step): step is Crop =>
      step.kind === 'crop' && (!step.mask || countIn(levels, chunk, step.mask) === chunk.levels[0].count),
  );

export const isChunkRemoved = (levels: SplatLevels, chunk: SplatChunk, edits: SplatEdits): boolean =>
  (!!edits.deleted && countIn(levels, chunk, edits.deleted) === chunk.levels[0].count) ||
  cropsOf(levels, chunk, edits).some(({ matrix }) => !mayReachUnitCube(chunk, matrix));

/** Of the points of an even grid through `box`. */
function shareKept(box: bounds.Bounds, crops: readonly Crop[]): number {
  const keeps = (point: vec3.Vec3): boolean =>
    crops.every(({ matrix, shape }) => {
      const inUnit = mat4.transformPoint(matrix, point);
      return (shape === 'sphere' ? vec3.length(inUnit) : Math.max(...inUnit.map(Math.abs))) <= 1;
    });
  if (bounds.corners(box).every(keeps)) return 1;
  const along = (axis: number, at: number): number =>
    box.min[axis] + (((Math.floor(at / SAMPLES ** axis) % SAMPLES) + 0.5) / SAMPLES) * (box.max[axis] - box.min[axis]);
  let kept = 0;
  for (let at = 0; at < SAMPLES ** 3; at++) if (keeps([along(0, at), along(1, at), along(2, at)])) kept++;
  return kept / SAMPLES ** 3;
}

export interface EditedFigures {
  readonly splats: number;
  /** A crop cuts through chunks, whose splats are taken to fill their boxes evenly. */
  readonly isCountRough: boolean;
  readonly bounds: bounds.Bounds;
  readonly fullBounds: bounds.Bounds;
}

export function editedFigures(levels: SplatLevels, edits: SplatEdits): EditedFigures {
  let [splats, fullBounds] = [0, bounds.EMPTY];
  for (const chunk of levels.chunks.filter((each) => !isChunkRemoved(levels, each, edits))) {
    const crops = cropsOf(levels, chunk, edits);
    splats += (chunk.levels[0].count - countIn(levels, chunk, edits.deleted)) * shareKept(chunk.core, crops);
    const left = crops
      .map(({ matrix }) => bounds.transform(UNIT_CUBE, mat4.invert(matrix)))
      .reduce(overlap, chunk.core);
    fullBounds = bounds.union(fullBounds, left);
  }
  const core = overlap(levels.coreBounds, fullBounds);
  const isCountRough = edits.steps.some(({ kind }) => kind === 'crop');
  return { splats: Math.round(splats), isCountRough, bounds: bounds.isEmpty(core) ? fullBounds : core, fullBounds };
}
