/** For tests: a `.ksplat` of seeded noise in two sections, with full and partial buckets. */
import { toHalf } from '../../geometry/maths/half.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { shValueCount, type ShDegree } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';

const SPLATS = 11;

export function noiseKsplat(level: 0 | 1 | 2, shDegree: ShDegree): SourceFile {
  const random = seededRandom(5);
  const noise = (length: number): number[] => Array.from({ length }, () => 0.1 + 0.9 * random());
  const bytes = (length: number): BlobPart => Uint8Array.from(noise(length), (value) => 250 * value);
  const reals = (length: number): BlobPart =>
    level === 0 ? Float32Array.from(noise(length)) : Uint16Array.from(noise(length), toHalf);
  const padded = (words: number[], length: number): BlobPart => Uint32Array.from({ length }, (_, i) => words[i] ?? 0);
  const [bucketSide] = new Uint32Array(Float32Array.of(5).buffer);
  const buckets = level === 0 ? [0, 0, 0, 0, 0, 0, 0, 0] : [4, 4, bucketSide, 12, 32767, 0, 2, 2];
  const section = padded([SPLATS, SPLATS, ...buckets, shDegree], 256);
  const body = (): BlobPart[] => [
    ...(level === 0 ? [] : [Uint32Array.of(2, 1), Float32Array.from(noise(12))]),
    ...Array.from({ length: SPLATS }, () => [
      level === 0 ? reals(3) : bytes(6),
      reals(7),
      bytes(4),
      (level === 2 ? bytes : reals)(shValueCount(shDegree)),
    ]).flat(),
  ];
  const header = padded([0x100, 2, 2, 2 * SPLATS, 2 * SPLATS, level], 1024);
  return { path: 'a.ksplat', blob: new Blob([header, section, section, ...body(), ...body()]) };
}
