import { blobSpool, type Spool } from '../formats/bytes/spool.ts';
import { refuse } from '../formats/format-error.ts';
import { GLTF_FROM_TRAINER } from '../formats/gltf/splat-attributes.ts';
import { formatCount } from '../formats/limits.ts';
import { joinStreams } from '../formats/splat-output/join.ts';
import { trainerFrom, upAxisAfter } from '../formats/splat-output/up-axis.ts';
import type { SplatRun, WriteContext } from '../formats/splat-output/writer.ts';
import { ALONE, type Team } from '../formats/team/team.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { GpuQuantisers, Quantiser, QuantiserLayout } from '../geometry/splats/quantiser.ts';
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
  readonly team?: Team;
  /** For SOG and SPZ: the parts' splats. The parts then only describe them, and their blocks are not read. */
  readonly onGpu?: GpuQuantisers;
}

/** The splats of one file. Those on the GPU, if there are any, are used in place of the run's blocks. */
interface Job {
  readonly run: SplatRun;
  /** At most so many splats. */
  readonly count: number;
  readonly onGpu?: { [Format in keyof GpuQuantisers]: () => ReturnType<GpuQuantisers[Format]> };
  readonly meshes?: Blob;
}

interface Target {
  readonly write: (job: Job, context: WriteContext) => Promise<Blob>;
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
    write: async ({ run }, context) => (await import('../formats/ply/write-splats.ts')).writeSplatPly(run, context),
    declaresUpAxis: true,
    holdsCores: true,
    fromTrainer: mat4.IDENTITY,
    readingShare: 1,
  },
  'compressed.ply': {
    async write({ run, count }, context) {
      const { hireForCompressedPly, writeCompressedPly } = await import('../formats/ply/write-compressed.ts');
      return writeCompressedPly(run, { ...context, team: hireForCompressedPly(context.team, count) });
    },
    declaresUpAxis: true,
    fromTrainer: mat4.IDENTITY,
    readingShare: 0.4,
  },
  sog: {
    async write({ run, count, onGpu }, context) {
      const { hireForSog, writeSog } = await import('../formats/sog/write.ts');
      const team = hireForSog(context.team, count, run);
      const splats = await (onGpu ? onGpu.sog() : (await import('../formats/sog/quantise.ts')).sogQuantiser(run));
      return writeSog(splats, run, { ...context, team });
    },
    writesPalette: true,
    holdsCores: true,
    fromTrainer: mat4.IDENTITY,
    readingShare: 0.15,
  },
  spz: {
    async write({ run, count, onGpu }, context) {
      const { hireForSpz, writeSpz } = await import('../formats/spz/write.ts');
      const team = hireForSpz(context.team, count, run);
      const splats = await (onGpu
        ? onGpu.spz()
        : (await import('../formats/spz/quantise.ts')).spzQuantiser(run, context));
      return writeSpz(splats, run, { ...context, team });
    },
    fromTrainer: mat4.fromColumns([1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 0]),
    readingShare: 0.5,
  },
  splat: {
    write: async ({ run }, context) => (await import('../formats/splat/write.ts')).writeSplat(run, context),
    fromTrainer: mat4.IDENTITY,
    readingShare: 1,
  },
  glb: {
    write: async ({ run, meshes }, context) =>
      (await import('../formats/gltf/write-splats.ts')).writeSplatGlb(run, context, meshes),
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
    team = ALONE,
    onGpu,
  }: SplatExportOptions = {},
): Promise<Blob> {
  const { write, fromTrainer, declaresUpAxis, holdsCores, writesPalette, readingShare } = TARGETS[format];
  const upAxes = parts.map(({ stream, transform = mat4.IDENTITY }) =>
    keepsUpAxis ? upAxisAfter(stream.upAxis, transform) : '-y',
  );
  const upAxis = declaresUpAxis && new Set(upAxes).size === 1 ? upAxes[0] : undefined;
  const transforms = parts.map(({ transform = mat4.IDENTITY }, index) => {
    const standing = upAxis ? mat4.IDENTITY : trainerFrom(upAxes[index]);
    return [fromTrainer, standing, transform].reduce(mat4.multiply);
  });
  const streams = parts.map(({ stream }, index) => transformSplats(stream, transforms[index]));
  const hasCores = holdsCores && streams.some((stream) => stream.hasCores);
  const shDegree = Math.min(maxShDegree, Math.max(0, ...streams.map((stream) => stream.shDegree))) as ShDegree;
  const total = streams.reduce((sum, { count }) => sum + count, 0);
  const keepsPalette =
    !!writesPalette && streams.length === 1 && streams[0].shDegree === shDegree && !!streams[0].shPalette;
  const antialiased = streams.every((stream) => stream.antialiased);
  let [read, kept] = [0, 0];
  const run = joinStreams(
    streams,
    { shDegree, hasCores, upAxis, keepsPalette, antialiased },
    (blockRead, blockKept) => {
      [read, kept] = [read + blockRead, kept + blockKept];
      onProgress?.((readingShare * read) / total);
    },
  );
  if (streams.some((stream) => stream.antialiased) && (!antialiased || format === 'glb' || format === 'splat'))
    warn(
      "The file cannot say which splats were trained with Mip-Splatting's filter, so they will look a little thicker.",
    );
  const checkCount = (): void => {
    if (kept === 0) refuse('it has no splats to export');
    if (kept < read) warn(`Splats with values that are not numbers were left out: ${formatCount(read - kept)}.`);
  };
  async function* blocks(): AsyncGenerator<SplatBlock> {
    yield* run.blocks;
    checkCount();
  }
  const counted = <Splats extends Quantiser>(splats: Splats): Splats => {
    [read, kept] = [total, splats.count];
    checkCount();
    return splats;
  };
  const layout: QuantiserLayout = { transforms, shDegree, keepsPalette };
  const quantisers: Job['onGpu'] = onGpu && {
    sog: () => onGpu.sog(layout).then(counted),
    spz: () => onGpu.spz(layout).then(counted),
  };
  const progress = (share: number): void => onProgress?.(readingShare + (1 - readingShare) * share);
  const job = { run: { ...run, blocks: blocks() }, count: total, onGpu: quantisers, meshes };
  return write(job, { team, spool, progress, warn, credits });
}
