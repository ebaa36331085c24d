import { meetTriangle, worldElements } from '../engine/bvh/brute-force.ts';
import { DEFAULT_FRAME_SETTINGS, FrameRenderer, type FrameRequest } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { rayThrough, viewDepthOf, type Camera } from '../geometry/cameras/camera.ts';
import type { Finish } from '../geometry/looks/mesh-display.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import type { Model } from '../geometry/models/model.ts';
import { modelOf, rippledRing } from './generated-mesh.ts';
import { cameraFor, RING, SPONZA, SPONZA_PATH, type MeshView } from './mesh-views.ts';
import { timeFrames } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const PROBES_PER_SIDE = 4;
/** A ray on the CPU stops at the cut-out part of a leaf, and a pixel on an outline shows two surfaces. */
const MIN_AGREEING = 14;
const SAME_DEPTH = 0.01;
const MIN_DARKER = 0.01;

/** What the page adds by default. */
const SHADED: Finish = { occlusion: true, shadows: true, ground: true, pool: true };

/** The share of the pixels whose green is lower than in the plain picture. */
function darkerShare(shaded: Uint8Array, plain: Uint8Array): number {
  let darker = 0;
  for (let at = 1; at < plain.length; at += 4) if (shaded[at] < plain[at]) darker++;
  return darker / (plain.length / 4);
}

/** How many of a grid of pixels are as deep as the nearest triangle that a ray through them meets on the CPU. */
function agreeingProbes(model: Model, camera: Camera, storedDepths: Float32Array): number {
  const triangles = worldElements(
    model.placements.map((each) => ({
      shape: model.primitives[each.primitive],
      worldFromGeometry: each.modelFromPrimitive,
    })),
  );
  const probes = Array.from({ length: PROBES_PER_SIDE ** 2 }, (_, probe) => {
    const x = Math.floor((camera.width * ((probe % PROBES_PER_SIDE) + 0.5)) / PROBES_PER_SIDE);
    const y = Math.floor((camera.height * (Math.floor(probe / PROBES_PER_SIDE) + 0.5)) / PROBES_PER_SIDE);
    const ray = rayThrough(camera, x + 0.5, y + 0.5);
    const nearest = triangles.reduce((best, { corners }) => {
      const { t, inside } = meetTriangle(ray, corners);
      return inside >= 0 && t > 0 ? Math.min(best, t) : best;
    }, Infinity);
    const stored = storedDepths[y * camera.width + x];
    return stored === 0 ? nearest === Infinity : Math.abs(viewDepthOf(camera, stored) / nearest - 1) < SAME_DEPTH;
  });
  return probes.filter(Boolean).length;
}

async function measureFrame(gpu: Gpu, model: Model, view: MeshView, finish?: Finish): Promise<Measurement> {
  const [uploaded, renderer] = [await GpuModel.upload(gpu, model), new FrameRenderer(gpu)];
  try {
    const camera = cameraFor(model, view);
    const objects = [{ model: uploaded, worldFromModel: IDENTITY }];
    const request: FrameRequest = { objects, camera, settings: { ...DEFAULT_FRAME_SETTINGS, finish } };
    const plain =
      finish &&
      (await renderer.drawComplete({ ...request, settings: DEFAULT_FRAME_SETTINGS }).then(() => renderer.readPixels()));
    const { depth } = await renderer.drawComplete(request);
    const storedDepths = new Float32Array(await gpu.submit('bench', (recorder) => recorder.readTexture(depth)));
    const agreeing = agreeingProbes(model, camera, storedDepths);
    const darker = plain && darkerShare(await renderer.readPixels(), plain);
    const shade = darker === undefined ? '' : `, and the shade darkens ${Math.round(100 * darker)}% of the pixels`;
    const check = `${agreeing} of ${PROBES_PER_SIDE ** 2} depths agree with rays on the CPU${shade}`;
    if (agreeing < MIN_AGREEING || (darker ?? 1) < MIN_DARKER) throw new Error(`the picture is wrong (${check})`);
    return { ...(await timeFrames(gpu, renderer, request)), check };
  } finally {
    renderer.release();
    uploaded.release();
  }
}

export const MESH_FRAME_WORKLOADS: readonly Workload[] = [
  {
    name: 'meshes/frame/sponza',
    runOnCorpus: async (gpu, corpus) => measureFrame(gpu, await corpus.model(`data/mesh/${SPONZA_PATH}`), SPONZA),
  },
  {
    name: 'meshes/frame/sponza/shaded',
    runOnCorpus: async (gpu, corpus) =>
      measureFrame(gpu, await corpus.model(`data/mesh/${SPONZA_PATH}`), SPONZA, SHADED),
  },
  { name: 'meshes/frame/generated', run: (gpu) => measureFrame(gpu, modelOf(rippledRing()), RING) },
  { name: 'meshes/frame/generated/shaded', run: (gpu) => measureFrame(gpu, modelOf(rippledRing()), RING, SHADED) },
];
