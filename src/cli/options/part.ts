import { readNpy } from '../../formats/npy/npy.ts';
import { TILE_PX, type Size } from '../../geometry/pictures/raster-image.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { Arguments } from '../arguments.ts';

const MAX_PARTS = 100_000;

export const PART_OPTIONS = {
  part: { value: 'I/N', help: 'Draw only part I of N, counted from 1, for "tessera merge" to join' },
  costs: { value: 'COUNTS.npy', help: 'Cut the parts by these tile counts, not evenly' },
};

export interface Part {
  readonly index: number;
  readonly count: number;
}

export const tileCountsShape = ({ width, height }: Size): number[] => [
  3,
  Math.ceil(height / TILE_PX),
  Math.ceil(width / TILE_PX),
];

function parsePart(text: string): Part | undefined {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  return index >= 1 && index <= count && count <= MAX_PARTS ? { index, count } : undefined;
}

export async function readCosts(file: SourceFile, picture: Size): Promise<Int32Array> {
  const [{ path }, { data, shape, complex }] = [file, await readNpy(file)];
  const [found, wanted] = [shape, tileCountsShape(picture)].map((sizes) => sizes.join(' x '));
  if (found !== wanted || complex) {
    throw new Error(
      `${path}: its shape is ${found}, and the tile counts of a ${picture.width}x${picture.height} picture are ${wanted}`,
    );
  }
  if (!data.every((count) => count >= 0 && count < 2 ** 31)) {
    throw new Error(`${path}: tile counts must be from 0 to ${2 ** 31 - 1}`);
  }
  return Int32Array.from(data);
}

export const readPart = (args: Arguments<'part'>): Part | undefined =>
  args.parsed('part', `I/N, with I from 1 to N and N up to ${MAX_PARTS}`, parsePart);
