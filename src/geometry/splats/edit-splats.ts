/** A node's edits, applied to its files on the CPU, a block at a time. */
import { gather } from '../maths/arrays.ts';
import { decodeMaskOfSets } from './former-numbers.ts';
import * as masks from './mask.ts';
import * as mat4 from '../maths/mat4.ts';
import {
  colorMatrix,
  removedBy,
  withMasks,
  type ColorAdjustment,
  type EditStep,
  type SplatEdits,
} from './splat-edits.ts';
import { SH_DC, shValueCount, type ShDegree, type SplatBlock, type SplatStream } from './splats.ts';
import { splatTransform } from './transform-splats.ts';
import * as vec3 from '../maths/vec3.ts';

const COLUMNS = ['positions', 'logScales', 'rotations', 'opacities', 'dc', 'sh', 'shLabels'] as const;

export function subset(block: SplatBlock, rows: ArrayLike<number>): SplatBlock {
  const columns = COLUMNS.map((name) => [
    name,
    block[name] && gather(block[name], block[name].length / block.count, rows),
  ]);
  return { ...block, ...Object.fromEntries(columns), count: rows.length } as SplatBlock;
}

function putBack(block: SplatBlock, rows: readonly number[], changed: SplatBlock): void {
  for (const name of COLUMNS) {
    const [to, from] = [block[name], changed[name]];
    const width = (from?.length ?? 0) / rows.length;
    for (let i = 0; i < rows.length; i++)
      for (let k = 0; k < width; k++) to![rows[i] * width + k] = from![i * width + k];
  }
}

function mapColors(values: Float32Array, m: mat4.Mat4, offset: vec3.Vec3 = [0, 0, 0]): Float32Array {
  const mapped = new Float32Array(values.length);
  for (let at = 0; at < values.length; at += 3) {
    for (let k = 0; k < 3; k++) {
      mapped[at + k] = m[k] * values[at] + m[4 + k] * values[at + 1] + m[8 + k] * values[at + 2] + offset[k];
    }
  }
  return mapped;
}

function recolor(adjustment: Partial<ColorAdjustment>): (block: SplatBlock) => SplatBlock {
  const matrix = colorMatrix(adjustment);
  const grey: vec3.Vec3 = [0.5, 0.5, 0.5];
  const offset = vec3.scale(vec3.subtract(mat4.transformPoint(matrix, grey), grey), 1 / SH_DC);
  return (block) => ({
    ...block,
    dc: mapColors(block.dc, matrix, offset),
    sh: block.sh && mapColors(block.sh, matrix),
    // No splat gains an opaque core, and none that has one gains a larger.
    opacities: block.opacities.map((opacity) => Math.min(Math.max(1, opacity), opacity * (adjustment.opacity ?? 1))),
  });
}

/** Changes the block's listed rows in place, or marks them as gone. */
type Apply = (block: SplatBlock, rows: readonly number[], gone: Uint8Array) => void;

function applierOf(step: EditStep, shDegree: ShDegree): Apply {
  if (step.kind === 'crop') {
    return (block, rows, gone) => {
      for (const row of rows) {
        const [x, y, z] = mat4.transformPoint(step.matrix, vec3.at(block.positions, row));
        const reach = step.shape === 'box' ? Math.max(x * x, y * y, z * z) : x * x + y * y + z * z;
        if (!(reach <= 1)) gone[row] = 1;
      }
    };
  }
  const change = step.kind === 'color' ? { block: recolor(step.adjustment) } : splatTransform(step.matrix, shDegree);
  return (block, rows) => putBack(block, rows, change.block(subset(block, rows)));
}

/** A copy that steps may change: positions in doubles, and SH of each splat's own. */
function workingCopy(block: SplatBlock, { shPalette, shDegree }: SplatStream): SplatBlock {
  const { count, positions, logScales, rotations, opacities, dc, shLabels } = block;

  return {
    count,
    positions: Float64Array.from(positions),
    logScales: logScales.slice(),
    rotations: rotations.slice(),
    opacities: opacities.slice(),
    dc: dc.slice(),
    sh:
      shPalette?.length && shDegree > 0 && shLabels
        ? gather(shPalette, shValueCount(shDegree), shLabels)
        : block.sh?.slice(),
  };
}

const changesSplats = ({ steps }: SplatEdits): boolean => steps.some(({ kind }) => kind !== 'crop');

async function* editedBlocks(stream: SplatStream, edits: SplatEdits, first: number): AsyncGenerator<SplatBlock> {
  const removed = removedBy(edits);
  const appliers = edits.steps.map((step) => applierOf(step, stream.shDegree));
  for await (const read of stream.blocks) {
    const block = changesSplats(edits) ? workingCopy(read, stream) : read;
    const gone = new Uint8Array(block.count).map((_, row) => Number(removed && masks.has(removed, first + row)));
    const remaining = (mask?: masks.Mask): number[] => {
      const rows: number[] = [];
      for (let row = 0; row < block.count; row++)
        if (!gone[row] && (!mask || masks.has(mask, first + row))) rows.push(row);
      return rows;
    };
    edits.steps.forEach(({ mask }, step) => {
      const rows = remaining(mask);
      if (rows.length > 0) appliers[step](block, rows, gone);
    });
    const kept = remaining();
    if (kept.length > 0) yield kept.length === block.count ? block : subset(block, kept);
    first += block.count;
  }
}

/**
 * A node's splats as its edits leave them, in the model's coordinates. `open` gives the sets of its own asset, then those
 * of the joined ones. It is called twice if there is a crop, since a stream must say its count first.
 */
export async function editSplats(
  open: () => Promise<readonly SplatStream[]> | readonly SplatStream[],
  encoded: SplatEdits<Uint8Array>,
): Promise<SplatStream[]> {
  const streams = await open();
  const edits = withMasks(encoded, (bytes) => decodeMaskOfSets(bytes, streams));
  const rehearsal = edits.steps.some(({ kind }) => kind === 'crop') ? await open() : undefined;
  const edited: SplatStream[] = [];
  let first = 0;
  for (const [set, stream] of streams.entries()) {
    let count = rehearsal ? 0 : stream.count - masks.size(removedBy(edits), first, first + stream.count);
    if (rehearsal) for await (const block of editedBlocks(rehearsal[set], edits, first)) count += block.count;
    const shPalette = changesSplats(edits) ? undefined : stream.shPalette;
    edited.push({ ...stream, count, shPalette, blocks: editedBlocks(stream, edits, first) });
    first += stream.count;
  }
  return edited;
}

/** As `editSplats`, for sets that lie among others of the node: so many of its splats come before them, and after. */
export async function editPiece(
  open: () => Promise<readonly SplatStream[]> | readonly SplatStream[],
  encoded: SplatEdits<Uint8Array>,
  around: readonly [before: number, after: number],
): Promise<SplatStream[]> {
  if (!around.some(Boolean)) return editSplats(open, encoded);
  const [before, after] = around.map((count): SplatStream => ({ count, shDegree: 0, blocks: [] }));
  return (await editSplats(async () => [before, ...(await open()), after], encoded)).slice(1, -1);
}
