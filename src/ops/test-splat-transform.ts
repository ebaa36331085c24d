/** For tests: PlayCanvas's splat-transform as a second reader and writer. */
import * as transform from '@playcanvas/splat-transform';
import { numbered } from '../formats/ply/splats.ts';
import { writeSplatPly } from '../formats/ply/write-splats.ts';
import { baseName } from '../formats/source.ts';
import { randomSplats } from '../geometry/splats/random-splats.ts';
import type { ShDegree, SplatBlock } from '../geometry/splats/splats.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { bytesOf, fileOf, type SplatColumns } from './test-files.ts';

transform.logger.setVerbosity('quiet');

/** In the axes of a PLY. The first file is the entry. */
export async function theirTable(...files: SourceFile[]): Promise<transform.DataTable> {
  const fileSystem = new transform.MemoryReadFileSystem();
  for (const file of files) fileSystem.set(file.path, await bytesOf(file));
  const filename = files[0].path;
  const [source] = await transform.readFile({ filename, inputFormat: transform.getInputFormat(filename), fileSystem });
  return transform.materializeToDataTable(
    transform.bakeTransform(source, transform.Transform.PLY),
    transform.createChunkDataPool(),
  );
}

/** The file called `filename` comes first. */
export async function theirFiles(
  write: (options: object, disk: transform.MemoryFileSystem) => Promise<void>,
  filename: string,
  original: SourceFile,
  options: object = {},
): Promise<SourceFile[]> {
  const disk = new transform.MemoryFileSystem();
  await write({ filename, dataTable: await theirTable(original), ...options }, disk);
  const files = [...disk.results].map(([path, bytes]) => fileOf(baseName(path), bytes as BlobPart));
  return files.sort((a, b) => Number(b.path === filename) - Number(a.path === filename));
}

export type Columns = Record<keyof SplatColumns, Float32Array>;

export async function theirSplats(...files: SourceFile[]): Promise<Columns> {
  const table = await theirTable(...files);
  const interleave = (names: string[]): Float32Array => {
    const columns = names.map((name) => table.getColumnByName(name)!.data);
    return new Float32Array(names.length * table.numRows).map(
      (_, i) => columns[i % names.length][Math.floor(i / names.length)],
    );
  };
  const perChannel = table.columnNames.filter((name) => name.startsWith('f_rest')).length / 3;
  return {
    positions: interleave(['x', 'y', 'z']),
    logScales: interleave(numbered('scale', 3)),
    rotations: interleave(numbered('rot', 4)),
    opacities: interleave(['opacity']).map((logit) => 1 / (1 + Math.exp(-logit))),
    dc: interleave(numbered('f_dc', 3)),
    sh: interleave(
      Array.from({ length: perChannel }, (_, k) => [0, 1, 2].map((c) => `f_rest_${c * perChannel + k}`)).flat(),
    ),
  };
}

export async function randomPly(count: number, shDegree: ShDegree): Promise<{ block: SplatBlock; file: SourceFile }> {
  const block = randomSplats({ count, shDegree, seed: count });
  return { block, file: { path: 'a.ply', blob: await writeSplatPly({ shDegree, blocks: [block] }) } };
}

/** The trainers' SH basis up to its constants, which do not matter to symmetry. */
const shBasis = (x: number, y: number, z: number): number[] =>
  [
    [y, z, x],
    [x * y, y * z, 2 * z * z - x * x - y * y, x * z, x * x - y * y],
    [y * (3 * x * x - y * y), x * y * z, y * (4 * z * z - x * x - y * y), z * (2 * z * z - 3 * x * x - 3 * y * y)],
    [x * (4 * z * z - x * x - y * y), z * (x * x - y * y), x * (x * x - 3 * y * y)],
  ].flat();

/** splat-transform leaves SPZ in the file's axes, half a turn about x from the trainers'. */
export function halfTurned(splats: Columns): Columns {
  const perSplat = splats.sh.length / splats.opacities.length;
  const shSigns = shBasis(0.3, -0.5, -0.7).map((value, k) => value / shBasis(0.3, 0.5, 0.7)[k]);
  return {
    ...splats,
    positions: splats.positions.map((value, i) => (i % 3 === 0 ? value : -value)),
    rotations: splats.rotations.map((value, i) => (i % 4 < 2 ? value : -value)),
    sh: splats.sh.map((value, i) => value * shSigns[Math.floor((i % perSplat) / 3)]),
  };
}
