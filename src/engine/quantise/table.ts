/** Gathers the splats of one file from their pages into columns; see `shaders/quantise/table.wesl`. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { SH_ROWS_PER_GROUP, SH_TABLE_WORDS } from '../../geometry/splats/code-sh.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import { sampleStride, type Extent, type QuantiserLayout } from '../../geometry/splats/quantiser.ts';
import { SH_DC, type ShDegree } from '../../geometry/splats/splats.ts';
import { nearestTurn, shapeTurnOf } from '../../geometry/splats/transform-splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { shTurnOf } from '../select/apply.ts';
import { uploadFor, workgroupsFor } from '../select/pages.ts';
import { codedShOf, type GpuSplatPage, type GpuSplats } from '../splats/gpu-splats.ts';

export interface SetToGather {
  readonly set: GpuSplats;
  /** The splats of its node that are to be written, and the number of the set's first among those of the node. */
  readonly present: masks.Mask;
  readonly firstBit: number;
}

export interface Table {
  readonly count: number;
  readonly shDegree: ShDegree;
  /** How many rows `tableSh` has, if it holds a palette and not a row for each splat. */
  readonly paletteRows?: number;
  readonly keepsOrder?: boolean;
  readonly columns: Record<'tablePlaces' | 'tableSizes' | 'tableRotations' | 'tableColors' | 'tableSh', BufferHandle>;
}

const COLUMN_BYTES = 16;
/** A float has 24 bits, and a SOG's positions have 16, so a scene may lie this many times its size from the origin. */
const FARTHEST_IN_SIZES = 32;

export const presentCount = ({ set, present, firstBit }: SetToGather): number =>
  masks.size(present, firstBit, firstBit + set.slotCount);

/** Whether single precision holds the set as finely as SOG and SPZ do, after a transform that the kernels can apply. */
export function isExactEnough(set: GpuSplats, transform: mat4.Mat4): boolean {
  const { min, max } = bounds.transform(set.coreBounds, transform);
  const isNear = Math.max(...[...min, ...max].map(Math.abs)) <= FARTHEST_IN_SIZES * bounds.longestSide({ min, max });
  return isNear && !set.hasCores && !set.origin.some(Boolean) && shapeTurnOf(transform) !== undefined;
}

/** Whether each column fits one binding. */
export const fitsTable = ({ device: { limits } }: Gpu, count: number, shDegree: ShDegree): boolean =>
  count * Math.max(COLUMN_BYTES, 2 * halvesPerRow(shDegree)) <=
  Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);

const constants = {
  LOG_SCALE_RANGE,
  SH_DC,
  SH_TABLE_WORDS: `${SH_TABLE_WORDS}u`,
  SH_ROWS_PER_GROUP: `${SH_ROWS_PER_GROUP}u`,
};
const compile = (gpu: Gpu, entry: string): Promise<Kernel> =>
  gpu.kernels.compute({ name: 'quantise/gather', entry, constants });

/** Each word of a mask, and how many splats those before it hold. */
function withCounts(mask: masks.Mask): Uint32Array<ArrayBuffer> {
  const pairs = new Uint32Array(2 * mask.words.length);
  for (let at = 0, before = 0; at < mask.words.length; before += masks.ones(mask.words[at++])) {
    pairs[2 * at] = mask.words[at];
    pairs[2 * at + 1] = before;
  }
  return pairs;
}

/** A page's SH as it lies, since asking for half floats would take the place of the smaller code for good. */
function shOf(page: GpuSplatPage, degree: ShDegree): { buffer: BufferHandle; codedRows: number; rows: number } {
  const coded = codedShOf(page);
  const buffer = coded?.buffer ?? page.storedSh;
  return { buffer, codedRows: coded?.rows ?? 0, rows: coded?.rows ?? buffer.size / (2 * halvesPerRow(degree)) };
}

/** The columns belong to `held`. */
export async function gatherTable(
  gpu: Gpu,
  sets: readonly SetToGather[],
  { transforms, shDegree, keepsPalette, keepsOrder }: QuantiserLayout,
  held: HandleGroup,
): Promise<Table> {
  const [gatherSplats, gatherSh] = await Promise.all([
    compile(gpu, 'gatherSplats'),
    shDegree > 0 && compile(gpu, 'gatherSh'),
    compile(gpu, 'measure'),
  ]);
  const count = sets.reduce((sum, each) => sum + presentCount(each), 0);
  const paletteRows = keepsPalette && shDegree > 0 ? shOf(sets[0].set.pages[0], shDegree).rows : undefined;
  const create = (label: string, size = COLUMN_BYTES * count): BufferHandle =>
    held.add(gpu.memory.createBuffer({ label, owner: 'export', size: Math.max(COLUMN_BYTES, size) }));
  const columns = {
    tablePlaces: create('places'),
    tableSizes: create('sizes'),
    tableRotations: create('rotations'),
    tableColors: create('colours'),
    tableSh: create('SH', 2 * halvesPerRow(shDegree) * (paletteRows ?? count)),
  };

  const gatherSet = (recorder: Recorder, index: number, presence: BufferHandle, firstRow: number): void => {
    const [{ set }, fileFromStored] = [sets[index], transforms[index]];
    const placement = { fileFromStored, ...shapeTurnOf(fileFromStored)!, firstRow };
    const degree = Math.min(shDegree, set.shDegree);
    const turn = degree > 0 && shTurnOf(nearestTurn(fileFromStored));
    let { firstBit } = sets[index];
    for (const page of set.pages) {
      const { storedCenters, storedShapes } = page;
      const gathering = { ...placement, page: { count: page.count, firstBit } };
      const bindings = { ...columns, storedCenters, storedShapes, presence, gathering };
      recorder.dispatch(gatherSplats, bindings, workgroupsFor(page.count));
      firstBit += page.count;
      if (!gatherSh || !turn || (paletteRows && page !== set.pages[0])) continue;
      const { buffer, codedRows } = shOf(page, set.shDegree);
      const rows = paletteRows ?? page.count;
      const sh = {
        storedSh: buffer,
        codedSh: buffer,
        gathering: { ...gathering, page: { ...gathering.page, count: rows } },
        shStep: { colors: mat4.IDENTITY, turn, degree, wordsPerRow: halvesPerRow(shDegree) / 2 },
        shSource: {
          codedRows,
          quadsPerRow: halvesPerRow(set.shDegree) / 8,
          hasPalette: set.hasPalette,
          isPalette: paletteRows !== undefined,
        },
      };
      recorder.dispatch(gatherSh, { ...bindings, ...sh }, workgroupsFor(rows));
    }
  };
  gpu.submit('gather splats', (recorder) => {
    const uploaded = new Map<masks.Mask, BufferHandle>();
    let gathered = 0;
    for (const [index, each] of sets.entries()) {
      const { present, firstBit } = each;
      if (!uploaded.has(present)) uploaded.set(present, uploadFor(gpu, recorder, withCounts(present)));
      gatherSet(recorder, index, uploaded.get(present)!, gathered - masks.size(present, 0, firstBit));
      gathered += presentCount(each);
    }
  });
  return { count, shDegree, paletteRows, keepsOrder, columns };
}

function fromOrdered(key: number): number {
  return new Float32Array(Int32Array.of(key >> 31 ? key & 0x7fffffff : ~key).buffer)[0];
}

/** With a reach, it first pulls in the splats that lie beyond that from `center`. */
export async function measureTable(
  gpu: Gpu,
  { count, columns }: Table,
  center: Vec3 = [0, 0, 0],
  reach = 0,
): Promise<Extent & { moved: number }> {
  const kernel = await compile(gpu, 'measure');
  const survey = { center, reach, count, sampleStride: sampleStride(count) };
  const sampleCount = Math.ceil(count / survey.sampleStride);
  const [found, rows] = await gpu.submit('measure splats', (recorder) => {
    const [findingsBytes, sampleBytes] = [kernel.struct('Findings').size, 2 * COLUMN_BYTES * sampleCount];
    const [findings, samples] = [recorder.scratch('box', findingsBytes), recorder.scratch('sample', sampleBytes)];
    recorder.clear(findings, 0, findingsBytes);
    recorder.dispatch(kernel, { ...columns, survey, findings, samples }, workgroupsFor(count));
    return Promise.all([recorder.read(findings, findingsBytes), recorder.read(samples, sampleBytes)]);
  });
  const [words, floats] = [new Int32Array(found), new Float32Array(rows)];
  const [maxX, maxY, maxZ, minX, minY, minZ] = Array.from(words, (key, at) => fromOrdered(at < 3 ? key : ~key));
  const triples = (first: number): Float32Array =>
    Float32Array.from({ length: 3 * sampleCount }, (_, at) => floats[8 * Math.floor(at / 3) + first + (at % 3)]);
  return {
    box: { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] },
    sample: { positions: triples(0), logScales: triples(4) },
    moved: words[6],
  };
}
