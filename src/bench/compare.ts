import type { Gpu } from '../engine/gpu/gpu.ts';
import { summarise } from '../geometry/compare/deviation.ts';
import { poseBetween } from '../geometry/compare/surface.ts';
import type { Mat4 } from '../geometry/maths/mat4.ts';
import { degreesApart, lumpyStone, scanPair, type ScanPair } from '../ops/samples/scan-pair.ts';
import { alignSurfaces } from '../workbench/compare/align-surfaces.ts';
import { measureSurface } from '../workbench/compare/measure-surface.ts';
import { withReference } from '../workbench/compare/with-reference.ts';
import { timingOfSamples } from './timing.ts';
import type { Measurement, PeerResult, Workload } from './workload.ts';

interface Outcome {
  readonly ms: number;
  readonly matrix: Mat4;
  readonly mean: number;
}

const SETTINGS = { search: true, scale: false };
const RUNS = 5;
const MOST_DEGREES = 0.1;

/** From two arrays of points to the figures: the BVH, the normals, the search, ICP and every signed distance. */
async function alignAndCompare(gpu: Gpu, { moving, fixed }: ScanPair): Promise<Outcome> {
  const start = performance.now();
  const { matrix, mean } = await withReference(gpu, fixed, undefined, async (reference) => {
    const { matrix } = await alignSurfaces(moving, fixed, reference, SETTINGS);
    return { matrix, mean: summarise(await measureSurface(moving, fixed, reference, { matrix }), 1).mean };
  });
  return { ms: performance.now() - start, matrix, mean };
}

/** The same search for a start and the same ICP, with three-mesh-bvh finding the nearest points. */
async function withPeer({ moving, fixed }: ScanPair, ours: Outcome): Promise<PeerResult> {
  const { PeerReference } = await import('./compare-peer.ts');
  const start = performance.now();
  // It is built once the worker has its task, so that the two run side by side, as they do in Tessera.
  const reference = new Promise((resolve) => setTimeout(resolve)).then(() => new PeerReference(fixed.positions));
  const { matrix } = await alignSurfaces(moving, fixed, reference, SETTINGS);
  const distances = (await reference).distances(moving.positions, poseBetween(moving, fixed, matrix));
  const mean = distances.reduce((sum, distance) => sum + distance) / distances.length;
  return { name: 'three-mesh-bvh', ms: performance.now() - start, error: Math.abs(mean / ours.mean - 1) };
}

async function measureScans(gpu: Gpu, points: number): Promise<Measurement> {
  const pair = scanPair(lumpyStone(256), { seed: 1, points, overlap: 0.6, noise: 0.0005 });
  const first = await alignAndCompare(gpu, pair);
  const degrees = degreesApart(first.matrix, pair.motion);
  const check = `the pose is ${degrees.toFixed(4)} degrees from the true one`;
  if (!(degrees < MOST_DEGREES)) throw new Error(check);
  const samples: number[] = [];
  while (samples.length < (gpu.adapter.software ? 1 : RUNS)) samples.push((await alignAndCompare(gpu, pair)).ms);
  const passes = await gpu.profile(() => alignAndCompare(gpu, pair));
  return { ...timingOfSamples(samples), passes, firstMs: first.ms, peer: await withPeer(pair, first), check };
}

export const COMPARE_WORKLOADS: readonly Workload[] = [
  { name: 'compare/scans/1M', run: (gpu) => measureScans(gpu, 1_000_000) },
];
