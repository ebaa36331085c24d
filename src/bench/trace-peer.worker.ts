/** Times three-gpu-pathtracer's WebGPU back end. In a worker, its device, its errors and its memory end with the measurement. */
import { expose } from 'comlink';
import { WebGPUPathTracer } from 'three-gpu-pathtracer/webgpu';
import * as three from 'three/webgpu';
import { requestDevice } from '../engine/gpu/device.ts';
import type { Camera } from '../geometry/cameras/camera.ts';
import { toHalf } from '../geometry/maths/half.ts';
import type { Material, TextureUse } from '../geometry/looks/material.ts';
import type { Model } from '../geometry/models/model.ts';
import type { Panorama } from '../geometry/looks/panorama.ts';

export interface PeerScene {
  readonly model: Model;
  readonly panorama: Panorama;
  readonly camera: Camera;
  /** The surfaces that a path may meet. */
  readonly hits: number;
}

const TIMED_MS = 500;
const CALLS_PER_WAIT = 8;

async function materialOf(material: Material, model: Model): Promise<three.Material> {
  const textureOf = async (
    use: TextureUse | undefined,
    colorSpace: string = three.NoColorSpace,
  ): Promise<three.Texture | null> => {
    if (!use) return null;
    const bitmap = await createImageBitmap(new Blob([model.images[use.image].bytes]), { premultiplyAlpha: 'none' });
    const wrapping = { wrapS: three.RepeatWrapping, wrapT: three.RepeatWrapping };
    return Object.assign(new three.Texture(bitmap), { ...wrapping, colorSpace, flipY: false, needsUpdate: true });
  };
  const finish = await textureOf(material.metallicRoughnessTexture);
  return new three.MeshStandardMaterial({
    color: new three.Color(material.baseColor[0], material.baseColor[1], material.baseColor[2]),
    metalness: material.metallic,
    roughness: material.roughness,
    alphaTest: material.alphaMode === 'mask' ? material.alphaCutoff : 0,
    side: three.DoubleSide,
    map: await textureOf(material.baseColorTexture, three.SRGBColorSpace),
    normalMap: await textureOf(material.normalTexture),
    metalnessMap: finish,
    roughnessMap: finish,
  });
}

function environmentOf({ width, height, rgb }: Panorama): three.Texture {
  const halves = new Uint16Array(4 * width * height).map((_, i) => {
    const [x, y] = [(i >> 2) % width, height - 1 - Math.floor((i >> 2) / width)];
    return toHalf(i % 4 === 3 ? 1 : rgb[3 * (y * width + x) + (i % 4)]);
  });
  const texture = new three.DataTexture(halves, width, height, three.RGBAFormat, three.HalfFloatType);
  return Object.assign(texture, { mapping: three.EquirectangularReflectionMapping, needsUpdate: true });
}

async function sceneOf({ model, panorama }: PeerScene): Promise<three.Scene> {
  const scene = new three.Scene();
  scene.environment = scene.background = environmentOf(panorama);
  const materials = await Promise.all(model.materials.map((material) => materialOf(material, model)));
  const geometries = model.primitives.map(({ positions, indices, normals, uvs }) => {
    const geometry = new three.BufferGeometry().setIndex(new three.BufferAttribute(indices, 1));
    geometry.setAttribute('position', new three.BufferAttribute(positions, 3));
    if (normals) geometry.setAttribute('normal', new three.BufferAttribute(normals, 3));
    if (uvs) geometry.setAttribute('uv', new three.BufferAttribute(uvs[0], 2));
    return geometry;
  });
  for (const { primitive, modelFromPrimitive } of model.placements) {
    const mesh = new three.Mesh(geometries[primitive], materials[model.primitives[primitive].material]);
    mesh.applyMatrix4(new three.Matrix4().fromArray(modelFromPrimitive));
    scene.add(mesh);
  }
  return scene;
}

function cameraOf({ worldFromView, width, height, fy, near }: Camera): three.PerspectiveCamera {
  const camera = new three.PerspectiveCamera((360 / Math.PI) * Math.atan(height / 2 / fy), width / height, near, 1e4);
  camera.applyMatrix4(
    new three.Matrix4().fromArray(worldFromView).multiply(new three.Matrix4().makeRotationX(Math.PI)),
  );
  return camera;
}

/** The time for one path in every pixel, by the faster of its two tracers, and the mean of its picture up to white. */
async function timePeer(given: PeerScene): Promise<{ ms: number; meanLight: number }> {
  const { width, height } = given.camera;
  const device = await requestDevice();
  let failure: string | undefined;
  device.addEventListener('uncapturederror', ({ error }) => (failure ??= error.message));
  const renderer = await new three.WebGPURenderer({ device, canvas: new OffscreenCanvas(width, height) }).init();
  const tracer = new WebGPUPathTracer(renderer) as WebGPUPathTracer & { useMegakernel(use: boolean): void };
  tracer.setScene(await sceneOf(given), cameraOf(given.camera));

  const samplesAfterBatch = async (): Promise<number> => {
    for (let call = 0; call < CALLS_PER_WAIT; call++) tracer.renderSample();
    const { avg } = await tracer.getSampleCountsAsync();
    // The megakernel counts its samples as they are submitted.
    await device.queue.onSubmittedWorkDone();
    if (failure) throw new Error(failure);
    return avg;
  };
  let best = { ms: Infinity, meanLight: 0 };
  for (const megakernel of [false, true]) {
    if (megakernel) tracer.useMegakernel(true);
    // It neither draws to a canvas nor previews, and each call has a whole picture's worth of rays.
    Object.assign(tracer, { renderToCanvas: false, dynamicLowRes: false, renderDelay: 0, minSamples: 0 });
    Object.assign(tracer, { adaptiveFrameBudget: false, frameBudget: width * height, maxBounces: given.hits });
    const before = await samplesAfterBatch();
    const startMs = performance.now();
    let after = before;
    while (performance.now() - startMs < TIMED_MS) after = await samplesAfterBatch();
    const ms = (performance.now() - startMs) / (after - before);
    if (!(ms < best.ms)) continue;
    const backend = renderer.backend as unknown as { copyTextureToBuffer(...args: unknown[]): Promise<Float32Array> };
    const light = await backend.copyTextureToBuffer(tracer.target, 0, 0, width, height, 0);
    const sum = light.reduce((total, value, i) => total + (i % 4 === 3 ? 0 : Math.min(1, value)), 0);
    best = { ms, meanLight: sum / (3 * width * height) };
  }
  return best;
}

export type TimePeer = typeof timePeer;

expose(timePeer);
