import { blobSpool, type Spool } from '../formats/bytes/spool.ts';
import { refuse } from '../formats/format-error.ts';
import { GLTF_FROM_TRAINER } from '../formats/gltf/splat-attributes.ts';
import { formatCount } from '../formats/limits.ts';
import { joinStreams } from '../formats/splat-output/join.ts';
import { trainerFrom, upAxisAfter } from '../formats/splat-output/up-axis.ts';
import type { SplatRun, WriteContext } from '../formats/splat-output/writer.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { ShDegree, SplatBlock, SplatStream } from '../geometry/splats/splats.ts';
import { transformSplats } from '../geometry/splats/transform-splats.ts';
import type { SplatFormat } from './export-formats.ts';

export interface PlacedSplats {
  readonly stream: SplatStream;
  /** To the axes of the trainers' PLY. A format with other axes gets its own turn on top. */
  readonly transform?: mat4.Mat4;
}

export interface SplatExportOptions {
  /** Leaves out the higher degrees. */
  readonly maxShDegree?: ShDegree;
  /** For a GLB: another one, which the splats join. */
  readonly meshes?: Blob;
  /**
   * The parts are in their files' own axes, and must open the same way up. A PLY then says which axis that is, and the
   * other formats are turned. Without it, coordinates are written as they are given.
   */
  readonly keepsUpAxis?: boolean;
  readonly credits?: WriteContext['credits'];
  readonly onProgress?: (share: number) => void;
  readonly warn?: (message: string) => void;
  readonly spool?: () => Spool;
}

interface Target {
  readonly load: () => Promise<(run: SplatRun, context: WriteContext, meshes?: Blob) => Promise<Blob>>;
  readonly fromTrainer: mat4.Mat4;
  readonly declaresUpAxis?: boolean;
  readonly writesPalette?: boolean;
  /** It can hold an opacity above 1. */
  readonly holdsCores?: boolean;
  /** About how much of the time has gone once the last block is in. */
  readonly readingShare: number;
}

const TARGETS: Record<SplatFormat, Target> = {
  ply: {
    load: async () => (await import('../formats/ply/write-splats.ts')).writeSplatPly,
    declaresUpAxis: true,
    holdsCores: true,
    fromTrainer: mat4.IDENTITY,
    readingShare: 1,
  },
  'compressed.ply': {
    load: async () => (await import('../formats/ply/write-compressed.ts')).writeCompressedPly,
    declaresUpAxis: true,
    fromTrainer: mat4.IDENTITY,
    readingShare: 0.4,
  },
  sog: {
    load: async () => (await import('../formats/sog/write.ts')).writeSog,
    writesPalette: true,
    holdsCores: true,
    fromTrainer: mat4.IDENTITY,
    readingShare: 0.15,
  },
  spz: {
    load: async () => (await import('../formats/spz/write.ts')).writeSpz,
    fromTrainer: mat4.fromColumns([1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 0]),
    readingShare: 0.5,
  },
  splat: {
    load: async () => (await import('../formats/splat/write.ts')).writeSplat,
    fromTrainer: mat4.IDENTITY,
    readingShare: 1,
  },
  glb: {
    load: async () => (await import('../formats/gltf/write-splats.ts')).writeSplatGlb,
    fromTrainer: GLTF_FROM_TRAINER,
    readingShare: 1,
  },
};

/** Writes all `parts` as one file, in a worker or in Node. Splats whose values are not numbers are left out. */
export async function exportSplats(
  parts: readonly PlacedSplats[],
  format: SplatFormat,
  {
    maxShDegree = 3,
    meshes,
    keepsUpAxis,
    credits,
    onProgress,
    warn = () => undefined,
    spool = blobSpool,
  }: SplatExportOptions = {},
): Promise<Blob> {
  const { load, fromTrainer, declaresUpAxis, holdsCores, writesPalette, readingShare } = TARGETS[format];
  const upAxes = parts.map(({ stream, transform = mat4.IDENTITY }) =>
    keepsUpAxis ? upAxisAfter(stream.upAxis, transform) : '-y',
  );
  const upAxis = declaresUpAxis && new Set(upAxes).size === 1 ? upAxes[0] : undefined;
  const streams = parts.map(({ stream, transform = mat4.IDENTITY }, index) => {
    const standing = upAxis ? mat4.IDENTITY : trainerFrom(upAxes[index]);
    return transformSplats(stream, [fromTrainer, standing, transform].reduce(mat4.multiply));
  });
  const hasCores = holdsCores && streams.some((stream) => stream.hasCores);
  const shDegree = Math.min(maxShDegree, Math.max(0, ...streams.map((stream) => stream.shDegree))) as ShDegree;
  const total = streams.reduce((sum, { count }) => sum + count, 0);
  let [read, kept] = [0, 0];
  const run = joinStreams(streams, { shDegree, hasCores, upAxis, writesPalette }, (blockRead, blockKept) => {
    [read, kept] = [read + blockRead, kept + blockKept];
    onProgress?.((readingShare * read) / total);
  });
  if (streams.some(({ antialiased }) => antialiased) && (!run.antialiased || format === 'glb' || format === 'splat'))
    warn(
      "The file cannot say which splats were trained with Mip-Splatting's filter, so they will look a little thicker.",
    );
  async function* blocks(): AsyncGenerator<SplatBlock> {
    yield* run.blocks;
    if (kept === 0) refuse('it has no splats to export');
    if (kept < read) warn(`Splats with values that are not numbers were left out: ${formatCount(read - kept)}.`);
  }
  const progress = (share: number): void => onProgress?.(readingShare + (1 - readingShare) * share);
  return (await load())({ ...run, blocks: blocks() }, { spool, progress, warn, credits }, meshes);
}
