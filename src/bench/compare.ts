import pLimit from 'p-limit';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { summarise } from '../geometry/compare/deviation.ts';
import { poseBetween, surfaceOf } from '../geometry/compare/surface.ts';
import { upperMedian } from '../geometry/maths/arrays.ts';
import type { Mat4 } from '../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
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
const POSES_AT_ONCE = 6;
const RUNS = 5;
const MOST_DEGREES = 0.1;

/** From two arrays of points to the figures: the BVH, the normals, the search, ICP and every signed distance. */
async function alignAndCompare(gpu: Gpu, { moving, fixed }: ScanPair): Promise<Outcome> {
  const start = performance.now();
  // As `align` and `deviation` do, each builds the reference for itself.
  const { matrix } = await withReference(gpu, fixed, undefined, (built) =>
    alignSurfaces(moving, fixed, built, SETTINGS),
  );
  const measured = await withReference(gpu, fixed, undefined, (built) =>
    measureSurface(moving, fixed, built, { matrix }),
  );
  const { mean } = summarise(measured, measured.size);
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

/** For each of 100 seeded poses, how many degrees from it two scans with 60% overlap and noise are aligned. */
export function errorsOverPoses(gpu: Gpu, shape: TriangleMesh): Promise<number[]> {
  const inTurn = pLimit(POSES_AT_ONCE);
  const errorOf = async (seed: number): Promise<number> => {
    const { moving, fixed, motion } = scanPair(shape, { seed, points: 30_000, overlap: 0.6, noise: 0.001 });
    const { matrix } = await withReference(gpu, fixed, undefined, (built) =>
      alignSurfaces(moving, fixed, built, SETTINGS),
    );
    return degreesApart(matrix, motion);
  };
  return Promise.all(Array.from({ length: 100 }, (_, i) => inTurn(errorOf, i + 1)));
}

/** It is here for its check. Its time is that of all the hundred, and includes making their scans. */
async function measurePoses(gpu: Gpu, shape: TriangleMesh): Promise<Measurement> {
  const start = performance.now();
  const errors = await errorsOverPoses(gpu, shape);
  const good = errors.filter((degrees) => degrees < MOST_DEGREES).length;
  const check = `${good} of 100 end within ${MOST_DEGREES} degrees; the median is ${upperMedian(errors).toFixed(3)}, and the worst ${Math.max(...errors).toFixed(3)}`;
  if (good < 95) throw new Error(`only ${check}`);
  return { ...timingOfSamples([performance.now() - start]), check };
}

export const COMPARE_WORKLOADS: readonly Workload[] = [
  { name: 'compare/poses/stone', run: (gpu) => measurePoses(gpu, lumpyStone()) },
  {
    name: 'compare/poses/bunny',
    runOnCorpus: async (gpu, corpus) =>
      measurePoses(gpu, surfaceOf(await corpus.model('data/mesh/scans/stanford-bunny.obj'))),
  },
  { name: 'compare/scans/1M', run: (gpu) => measureScans(gpu, 1_000_000) },
];
