import { DEFAULT_FRAME_SETTINGS, FrameRenderer, type FrameRequest } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { WHITE_MATERIAL } from '../formats/mesh/primitive.ts';
import { rayThrough, viewDepthOf, type Camera } from '../geometry/cameras/camera.ts';
import { IDENTITY, translation } from '../geometry/maths/mat4.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Primitive } from '../geometry/meshes/mesh.ts';
import { EMPTY_MODEL, type Model } from '../geometry/models/model.ts';
import { cameraFor } from './mesh-views.ts';
import { timeFrames } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const TILE_POINTS = 1_000_000;
const HILL = 0.15;
const PROBES_PER_SIDE = 8;

/** It repeats in every unit, so that tiles meet. */
const groundAt = (x: number, z: number): number => HILL * Math.sin(2 * Math.PI * x) * Math.sin(2 * Math.PI * z);

/** In random order within the tile, which is the worst for the caches. */
function terrainTile(): Primitive {
  const random = seededRandom(1);
  const [positions, colors] = [new Float32Array(3 * TILE_POINTS), new Uint8Array(4 * TILE_POINTS).fill(255)];
  for (let i = 0; i < TILE_POINTS; i++) {
    const [x, z] = [random(), random()];
    positions.set([x, groundAt(x, z), z], 3 * i);
    colors.set([255 * x, 160, 255 * z], 4 * i);
  }
  const bounds = { min: [0, -HILL, 0], max: [1, HILL, 1] } as const;
  return { kind: 'points', positions, indices: new Uint32Array(0), colors, material: 0, bounds, pointRadius: 7e-4 };
}

/** Each tile has arrays of its own, so every point is read from memory in every frame. */
function terrain(side: number): Model {
  const tile = terrainTile();
  const primitives = Array.from({ length: side ** 2 }, () => ({
    ...tile,
    positions: tile.positions.subarray(),
    colors: tile.colors?.subarray(),
  }));
  const placements = primitives.map((_, i) => ({
    part: 0,
    primitive: i,
    modelFromPrimitive: translation([i % side, 0, Math.floor(i / side)]),
  }));
  return { ...EMPTY_MODEL, primitives, placements, materials: [WHITE_MATERIAL] };
}

/** For a grid of pixels in the middle of the picture, how far from the ground the depth that was drawn lies. */
function worstError(camera: Camera, storedDepths: Float32Array): number {
  const errors = Array.from({ length: PROBES_PER_SIDE ** 2 }, (_, probe) => {
    const [x, y] = [probe % PROBES_PER_SIDE, Math.floor(probe / PROBES_PER_SIDE)].map(
      (step, axis) => [camera.width, camera.height][axis] / 2 + 61 * (step - PROBES_PER_SIDE / 2),
    );
    const { origin, direction } = rayThrough(camera, x + 0.5, y + 0.5);
    const place = vec3.add(origin, vec3.scale(direction, viewDepthOf(camera, storedDepths[y * camera.width + x])));
    return Math.abs(place[1] - groundAt(place[0], place[2]));
  });
  // Random points leave a few pixels empty.
  const drawn = errors.filter((error) => error < 1e6);
  return drawn.length >= 0.9 * errors.length ? Math.max(...drawn) : Infinity;
}

async function measureFrame(gpu: Gpu, side: number): Promise<Measurement> {
  const model = terrain(side);
  const [uploaded, renderer] = [await GpuModel.upload(gpu, model), new FrameRenderer(gpu)];
  try {
    // It sees every tile.
    const camera = cameraFor(model, { eye: [0.5, side / (2 * HILL), 0.75], target: [0.5, 0.5, 0.52] });
    const objects = [{ model: uploaded, worldFromModel: IDENTITY, points: { eyeDome: true } }];
    const request: FrameRequest = { objects, camera, settings: DEFAULT_FRAME_SETTINGS };
    const { depth } = await renderer.drawComplete(request);
    const error = worstError(
      camera,
      new Float32Array(await gpu.submit('bench', (recorder) => recorder.readTexture(depth))),
    );
    const check = `depths lie within ${error.toFixed(3)} of the ground, whose hills are ${HILL} high`;
    if (!(error < HILL / 4)) throw new Error(`the picture is wrong (${check})`);
    return { ...(await timeFrames(gpu, renderer, request)), check };
  } finally {
    renderer.release();
    uploaded.release();
  }
}

export const POINT_WORKLOADS: readonly Workload[] = [
  { name: 'points/frame/1M', run: (gpu) => measureFrame(gpu, 1) },
  { name: 'points/frame/100M', run: (gpu) => measureFrame(gpu, 10) },
];
