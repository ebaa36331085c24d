import type { BufferHandle } from '../gpu/handle.ts';
import type { Band } from './band.ts';
import { cellCases } from './cell-cases.ts';
import { RemeshError, TooLargeError } from './errors.ts';
import type { Grid } from './grid.ts';
import type { Signs } from './signs.ts';
import type { Workspace } from './workspace.ts';

/** How many of each come before a layer of bricks. */
export interface Layer {
  readonly bricks: number;
  readonly cells: number;
  readonly vertices: number;
  readonly quads: number;
}

/** The cells that the surface crosses. */
export interface Cells {
  readonly bindings: Readonly<
    Record<'cellCases' | 'cellMap' | 'cellList' | 'vertexStarts' | 'quadStarts', BufferHandle>
  >;
  /** Along z. The last layer is empty, so it holds the totals. */
  readonly layers: readonly Layer[];
  /** The share of the cells in which the surface stands off the source. */
  readonly thickenedShare: number;
}

/** Some 32 million triangles: as STL, that is near the most that a browser keeps in one array. */
const MAX_CELLS = 16_000_000;

export async function findCells(work: Workspace, grid: Grid, band: Band, signs: Signs): Promise<Cells> {
  const perBrick = { items: band.brickCount, cost: 16 };
  const cellMap = work.buffer('cell map', 16 * band.brickCount);
  const input = { ...band, ...signs, newMap: cellMap };
  const { starts: cellStarts, total } = await work.count(
    'cell starts',
    { kernel: 'cells:findCells', ...perBrick },
    input,
  );
  if (total === 0) throw new RemeshError('nothing is left with these settings; try a higher resolution');
  if (total > MAX_CELLS) throw new TooLargeError('the limit of 16 million quads', total / MAX_CELLS);

  const cases = work.upload('cell cases', cellCases(), GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
  const cellList = work.buffer('cells', 8 * total);
  const [counts, quadCounts] = [work.counts(total), work.counts(total)];
  const thickenedCells = work.buffer('thickened cells', 4);
  const bindings = { ...input, thickenedCells, cellCases: cases, cellStarts, newCells: cellList, counts, quadCounts };
  await work.run({ kernel: 'cells:listCells', ...perBrick }, bindings);
  await work.run({ kernel: 'cells:classifyCells', items: total, share: 0.05 }, bindings);
  const vertexStarts = await work.scan('vertex starts', counts, total);
  const quadStarts = await work.scan('quad starts', quadCounts, total);

  const depth = grid.bricks[2];
  const layers = work.buffer('layers', 16 * depth);
  await work.run({ kernel: 'cells:measureLayers', items: depth }, { ...bindings, vertexStarts, quadStarts, layers });
  const reads = [layers, thickenedCells].map(async (buffer) => new Uint32Array(await work.read(buffer, buffer.size)));
  const [words, [thickened]] = await Promise.all(reads);
  work.free(layers, thickenedCells, cellStarts);
  return {
    thickenedShare: thickened / total,
    bindings: { cellCases: cases, cellMap, cellList, vertexStarts, quadStarts },
    layers: Array.from({ length: depth }, (_, z) => {
      const [bricks, cells, vertices, quads] = words.subarray(4 * z);
      return { bricks, cells, vertices, quads };
    }),
  };
}
