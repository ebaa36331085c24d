import type { Gpu } from '../gpu/gpu.ts';
import { hashSource } from '../gpu/source-hash.ts';
import type { Tunable } from '../gpu/tuner.ts';
import { checkProblem, type FftProblem } from './problem.ts';
import type { FftTuning } from './workgroup-shape.ts';

function defaultTuning({ device: { limits }, adapter }: Gpu, { precision }: FftProblem): FftTuning {
  return {
    // An emulated operation is some twenty real ones, and the code grows to match.
    maxRadix: precision === 'double' ? 4 : 16,
    targetInvocations: 128,
    maxInvocations: Math.min(512, limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
    // SwiftShader compiles and runs a kernel with barriers over twenty times slower, so there each stage is a pass.
    maxWorkgroupBytes: adapter.software ? 0 : limits.maxComputeWorkgroupStorageSize,
    // More workgroups fit a core at once, which on an H100 is what brings a line of 4096 to the memory's speed.
    splitExchange: true,
    columnTile: 16,
    minColumnTile: 4,
  };
}

const VARIATIONS: readonly Partial<FftTuning>[] = [
  {},
  { targetInvocations: 256, columnTile: 32 },
  { targetInvocations: 32, columnTile: 8, maxRadix: 32 },
  { targetInvocations: 256, maxRadix: 8 },
  { targetInvocations: 64, columnTile: 8, splitExchange: false },
];

/** The radices and workgroup shapes worth timing. Problems that differ only in callbacks, scale or direction share a result. */
export function fftTunable(gpu: Gpu, problem: FftProblem): Tunable<FftTuning> {
  const { axes, precision, inPlace, input, output } = checkProblem(problem);
  const usual = defaultTuning(gpu, problem);
  return {
    name: `fft/${hashSource(JSON.stringify([axes, precision, inPlace, input, output]))}`,
    candidates: VARIATIONS.map((variation) => ({ ...usual, ...variation })).filter(
      ({ maxRadix }) => maxRadix <= 2 * usual.maxRadix,
    ),
  };
}
