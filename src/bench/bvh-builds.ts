import { buildPage, refitTrees, shapeParts } from '../engine/bvh/build-bottom.ts';
import { withScratch } from '../engine/bvh/build-scratch.ts';
import { recordSteps, submitSteps, type Step } from '../engine/bvh/build-steps.ts';
import { prepareBuildTools, type BuildTools } from '../engine/bvh/build-tools.ts';
import { BOX_BYTES } from '../engine/bvh/forest.ts';
import { releasePages } from '../engine/bvh/page.ts';
import { splitGeometry } from '../engine/bvh/parts.ts';
import { Placements } from '../engine/bvh/placements.ts';
import { SceneBvh, type BvhInstance } from '../engine/bvh/scene-bvh.ts';
import { TopLevel } from '../engine/bvh/top-level.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import type { BufferHandle } from '../engine/gpu/handle.ts';
import type { GeometryBuffers } from '../engine/raster/geometry-buffers.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import type { Quality } from '../geometry/rays/bvh-quality.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { PeerBvh, priced, type Priced } from './bvh-peer.ts';
import { timeCalls, timeRuns, type Timing } from './timing.ts';
import type { Measurement } from './workload.ts';

const NEVER = new AbortController().signal;
const CHECKED_RAYS = 5000;
const LEAF = 0x80000000;

export function uploadMesh(gpu: Gpu, held: HandleGroup, { positions, indices }: TriangleMesh): GeometryBuffers {
  const upload = (data: ArrayBufferView<ArrayBuffer>): BufferHandle =>
    held.add(gpu.memory.upload({ label: 'mesh', owner: 'bench' }, data));
  const sizes = { vertexCount: positions.length / 3, elementCount: indices.length / 3 };
  const buffers = { positions: upload(positions), indices: upload(indices) };
  return { kind: 'triangles', ...sizes, ...buffers, bounds: bounds.ofPositions(positions) };
}

async function onMesh(
  gpu: Gpu,
  mesh: TriangleMesh,
  quality: Quality,
  measure: (geometry: GeometryBuffers, tools: BuildTools, bvh: SceneBvh) => Promise<Measurement>,
): Promise<Measurement> {
  const held = new HandleGroup();
  try {
    const geometry = uploadMesh(gpu, held, mesh);
    const tools = await prepareBuildTools(gpu, quality, NEVER);
    return await measure(geometry, tools, held.add(new SceneBvh(gpu, { quality })));
  } finally {
    held.release();
  }
}

const alone = (geometry: GeometryBuffers): BvhInstance[] => [{ geometry, worldFromGeometry: mat4.IDENTITY, object: 0 }];

async function checkAgainst(peer: PeerBvh, bvh: SceneBvh, box: bounds.Bounds): Promise<string> {
  const random = seededRandom(1);
  const size = bounds.size(box);
  const rays = new Float32Array(6 * CHECKED_RAYS).map((_, i) =>
    i % 6 < 3 ? box.min[i % 3] + random() * size[i % 3] : random() - 0.5,
  );
  return peer.check(rays, await bvh.distances(rays));
}

/** Of the binary tree, before it is collapsed. The wide tree's cost is far lower, and would flatter it. */
function binaryCost(tools: BuildTools, geometry: GeometryBuffers): Promise<number> {
  return withScratch(tools.gpu, async (scratch) => {
    const { binary } = await shapeParts(tools, splitGeometry(geometry, geometry.elementCount), scratch);
    const read = (buffer: BufferHandle): Promise<ArrayBuffer> => tools.gpu.read(buffer, BOX_BYTES * binary.itemCount);
    const [branches, leaves] = [await read(binary.branches), await read(binary.sortedBoxes)];
    const [links, branchBoxes, leafBoxes] = [
      new Uint32Array(branches),
      new Float32Array(branches),
      new Float32Array(leaves),
    ];
    const price = (child: number): Priced => {
      const [boxes, at] = [child >= LEAF ? leafBoxes : branchBoxes, 8 * (child % LEAF)];
      const corner = (first: number): vec3.Vec3 => [boxes[first], boxes[first + 1], boxes[first + 2]];
      const below = child >= LEAF ? 1 : [price(links[at + 3]), price(links[at + 7])];
      return priced({ min: corner(at), max: corner(at + 4) }, below);
    };
    const root = price(new Uint32Array(await tools.gpu.read(binary.clusters, 4))[0]);
    return root.cost / root.area;
  });
}

/** Every command of one build, submitted again and again: without its allocations and its readback. */
async function timeBuildCommands(gpu: Gpu, geometry: GeometryBuffers, quality: Quality): Promise<Timing> {
  const all: Step[] = [];
  const submit = (steps: readonly Step[]): Promise<void> => {
    all.push(...steps);
    return submitSteps(gpu, steps, NEVER);
  };
  const tools = await prepareBuildTools(gpu, quality, NEVER, { submit });
  const page = await buildPage(tools, splitGeometry(geometry, geometry.elementCount));
  try {
    return await timeRuns(gpu, (recorder) => recordSteps(recorder, all));
  } finally {
    releasePages([page]);
  }
}

/** By the clock, all of an update that brings a new mesh: both levels, with allocations and readbacks. */
export function measureUpdate(gpu: Gpu, mesh: TriangleMesh, quality: Quality, peer: PeerBvh): Promise<Measurement> {
  return onMesh(gpu, mesh, quality, async (geometry, _, bvh) => {
    const timing = await timeCalls(
      gpu,
      () => bvh.update(alone(geometry)),
      () => bvh.release(),
    );
    await bvh.update(alone(geometry));
    return { ...timing, check: await checkAgainst(peer, bvh, geometry.bounds) };
  });
}

export function measureBuild(gpu: Gpu, mesh: TriangleMesh, quality: Quality, peer: PeerBvh): Promise<Measurement> {
  return onMesh(gpu, mesh, quality, async (geometry, tools, bvh) => {
    await bvh.update(alone(geometry));
    const rays = await checkAgainst(peer, bvh, geometry.bounds);
    const [cost, peerCost] = [await binaryCost(tools, geometry), peer.cost()];
    const timing = await timeBuildCommands(gpu, geometry, quality);
    const size = `${(bvh.stats().bytes / geometry.elementCount).toFixed(1)} bytes a triangle`;
    const costs = `SAH cost ${cost.toFixed(2)}, ${(cost / peerCost).toFixed(3)} of three-mesh-bvh's ${peerCost.toFixed(2)}`;
    const theirs = { name: 'three-mesh-bvh', ms: peer.buildMs, error: 0 };
    return { ...timing, peer: theirs, check: `${rays}; ${size}; ${costs}` };
  });
}

/** Checked after a wave has run through the mesh. */
export function measureRefit(gpu: Gpu, mesh: TriangleMesh): Promise<Measurement> {
  return onMesh(gpu, mesh, 'high', async (still, tools, bvh) => {
    const geometry = { ...still, revision: 0 };
    await bvh.update(alone(geometry));
    const page = await buildPage(tools, splitGeometry(geometry, geometry.elementCount));
    const side = bounds.longestSide(geometry.bounds);
    const waved = mesh.positions.map((value, i, all) => value + 0.02 * side * Math.sin((9 * all[i - (i % 3)]) / side));
    gpu.device.queue.writeBuffer(geometry.positions.raw, 0, waved);
    geometry.revision++;
    const timing = await timeCalls(gpu, () => refitTrees(tools, page, page.trees));
    releasePages([page]);
    await bvh.update(alone(geometry));
    return { ...timing, check: await checkAgainst(new PeerBvh({ ...mesh, positions: waved }), bvh, geometry.bounds) };
  });
}

const TRIANGLE: TriangleMesh = {
  positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0),
  indices: Uint32Array.of(0, 1, 2),
};

/** The GPU's refit alone, or with `whole` all of an update in which every instance has moved. */
export function measureInstances(gpu: Gpu, count: number, whole: boolean): Promise<Measurement> {
  return onMesh(gpu, TRIANGLE, 'high', async (geometry, tools, bvh) => {
    const random = seededRandom(2);
    const side = Math.ceil(Math.cbrt(count));
    const centers = Array.from({ length: count }, (_, i): vec3.Vec3 => [
      4 * (i % side),
      4 * (Math.floor(i / side) % side),
      4 * Math.floor(i / side ** 2),
    ]);
    const poses = [0, 1].map(() =>
      centers.map((center, object) => {
        const [angle, shift] = [random(), random() - 0.5];
        const turn = [0, 0, Math.sin(angle), Math.cos(angle)] as const;
        return { geometry, object, worldFromGeometry: mat4.compose(vec3.add(center, [0, 0, shift]), turn, [1, 1, 1]) };
      }),
    );
    await bvh.update(poses[0]);
    let turn = 0;
    const timing = whole
      ? await timeCalls(gpu, () => bvh.update(poses[++turn % 2]))
      : await timeTopRefit(tools, geometry, poses[0]);
    await bvh.update(poses[1]);
    const distances = await bvh.distances(Float64Array.from(centers.flatMap(([x, y, z]) => [x, y, z + 2, 0, 0, -1])));
    const isRight = (t: number, i: number): boolean =>
      Math.abs(centers[i][2] + 2 - t - poses[1][i].worldFromGeometry[14]) < 1e-3;
    if (!distances.every(isRight) || bvh.stats().topBuilds !== 1) throw new Error('the refit lost an instance');
    return { ...timing, check: `a ray at each of ${count} instances meets it where it has moved to` };
  });
}

async function timeTopRefit(
  tools: BuildTools,
  geometry: GeometryBuffers,
  all: readonly BvhInstance[],
): Promise<Timing> {
  const page = await buildPage(tools, splitGeometry(geometry, 1));
  const top = await TopLevel.build(tools, new Placements(all), [page]);
  const timing = await timeCalls(tools.gpu, () => top.refit());
  top.release();
  releasePages([page]);
  return timing;
}
