/** A small streamed scene for tests: a row of square chunks, each a flat colour that tells its level. */
import { unzipSync } from 'fflate';
import { SH_DC, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { exportSplats } from '../../ops/export-splats.ts';

/** By level, how many splats lie along a chunk's side. */
export const SIDES = [16, 8, 2];
export const LEVEL_COLORS = ['red', 'green', 'blue'];

/** A chunk is a unit square in the plane z = 0, and the chunks stand at these values of x. */
export const chunkX = (chunk: number): number => 4 * chunk;

function sheet(chunk: number, level: number): SplatBlock {
  const side = SIDES[level];
  const count = side ** 2;
  const each = (values: (i: number) => number[]): Float32Array =>
    Float32Array.from(Array.from({ length: count }, (_, i) => values(i)).flat());
  const along = (step: number): number => ((step % side) + 0.5) / side - 0.5;
  return {
    count,
    positions: each((i) => [chunkX(chunk) + along(i), along(Math.floor(i / side)), 0]),
    logScales: each(() => [0.6 / side, 0.6 / side, 0.01].map(Math.log)),
    rotations: each(() => [1, 0, 0, 0]),
    opacities: each(() => [0.95]),
    dc: each(() => [0, 1, 2].map((channel) => (channel === level ? 0.5 : -0.5) / SH_DC)),
  };
}

export async function unbundledSog(
  folder: string,
  block: SplatBlock,
  shDegree: 0 | 1 | 2 | 3 = 0,
): Promise<SourceFile[]> {
  const sog = await exportSplats(
    [{ stream: { count: block.count, shDegree, hasCores: block.opacities.some((each) => each > 1), blocks: [block] } }],
    'sog',
  );
  const entries = Object.entries(unzipSync(new Uint8Array(await new Blob([sog]).arrayBuffer())));
  return entries.map(([name, bytes]) => ({
    path: `${folder}/${name}`,
    blob: new Blob([bytes as Uint8Array<ArrayBuffer>]),
  }));
}

/** Each level of each chunk has a file of its own, `site/LEVEL_CHUNK`. The entry comes first. */
export async function testLevels(chunkCount: number): Promise<SourceFile[]> {
  const chunks = Array.from({ length: chunkCount }, (_, chunk) => chunk);
  const folders = SIDES.flatMap((_, level) => chunks.map((chunk) => ({ level, chunk, name: `${level}_${chunk}` })));
  const children = chunks.map((chunk) => ({
    bound: { min: [chunkX(chunk) - 0.5, -0.5, 0], max: [chunkX(chunk) + 0.5, 0.5, 0] },
    errors: [0, 0.025, 0.1],
    lods: Object.fromEntries(
      SIDES.map((side, level) => [level, { file: level * chunkCount + chunk, offset: 0, count: side ** 2 }]),
    ),
  }));
  const list = {
    lodLevels: SIDES.length,
    filenames: folders.map(({ name }) => `${name}/meta.json`),
    tree: { children },
  };
  const sogs = await Promise.all(
    folders.map(({ level, chunk, name }) => unbundledSog(`site/${name}`, sheet(chunk, level))),
  );
  return [{ path: 'site/lod-meta.json', blob: new Blob([JSON.stringify(list)]) }, ...sogs.flat()];
}
