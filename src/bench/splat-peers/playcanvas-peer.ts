import * as pc from 'playcanvas-compute';
import type { PassTime } from '../../engine/gpu/pass-timer.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { FAR, glCamera, type OpenPeer, type SplatPeer } from './peer.ts';

/** Its buffers grow from counts that it reads back a few frames late. */
const SETTLING_FRAMES = 6;
const MAX_WAITS = 1000;

interface Profiler {
  enabled: boolean;
  processEnableRequest(): void;
  readonly passTimings: Map<string, number>;
}

function createApp(canvas: HTMLCanvasElement, graphicsDevice: pc.GraphicsDevice): pc.AppBase {
  const app = new pc.AppBase(canvas);
  const parts = {
    graphicsDevice,
    componentSystems: [pc.CameraComponentSystem, pc.GSplatComponentSystem],
    resourceHandlers: [pc.TextureHandler, pc.GSplatHandler],
  };
  app.init(Object.assign(new pc.AppOptions(), parts));
  Object.assign(app.scene.gsplat, {
    renderer: pc.GSPLAT_RENDERER_COMPUTE,
    dataFormat: pc.GSPLATDATA_LARGE,
    minPixelSize: 0,
    minContribution: 0,
    splatBudget: 0,
  });
  return app;
}

async function addSplats(app: pc.AppBase, bundle: Blob): Promise<void> {
  const url = URL.createObjectURL(bundle);
  const asset = new pc.Asset('splats', 'gsplat', { url, filename: 'splats.sog' });
  await new Promise((resolve, reject) => {
    asset.once('load', resolve);
    asset.once('error', (cause: unknown) => reject(new Error(String(cause))));
    app.assets.add(asset);
    app.assets.load(asset);
  }).finally(() => URL.revokeObjectURL(url));
  const entity = new pc.Entity();
  entity.addComponent('gsplat', { asset, unified: true });
  app.root.addChild(entity);
}

/**
 * It measures splats in half pixels, so the 0.3 that it adds to their variance is a quarter of the trainers' blur. No
 * setting changes that, so the number is changed in its shaders. Returns a function that tells whether it was found.
 */
function giveTrainersBlur(device: GPUDevice): () => boolean {
  const createModule = device.createShaderModule.bind(device);
  let wasFound = false;
  device.createShaderModule = (descriptor) => {
    const code = descriptor.code.replaceAll('Raw + 0.3;', 'Raw + 1.2;');
    wasFound ||= code !== descriptor.code;
    return createModule({ ...descriptor, code });
  };
  return () => wasFound;
}

/** By its own profiler, which reports some time after the frame, and only on a GPU with timestamps. */
async function profiled(device: pc.GraphicsDevice, draw: () => void): Promise<PassTime[]> {
  const { gpuProfiler: profiler, wgpu } = device as unknown as { gpuProfiler: Profiler; wgpu: GPUDevice };
  if (!wgpu.features.has('timestamp-query')) return [];
  profiler.passTimings.clear();
  const turn = (on: boolean): void => {
    profiler.enabled = on;
    // Or the switch would wait for the start of rendering, and some passes come before that.
    profiler.processEnableRequest();
  };
  turn(true);
  draw();
  turn(false);
  for (let wait = 0; wait < MAX_WAITS; wait++) {
    await wgpu.queue.onSubmittedWorkDone();
    if (profiler.passTimings.size > 0) return Array.from(profiler.passTimings, ([name, ms]) => ({ name, ms }));
  }
  throw new Error('its profiler did not report');
}

/** PlayCanvas's tiled compute renderer. While it is timed it keeps its colours from frame to frame, as it does by default. */
async function openWith(canvas: HTMLCanvasElement, bundles: readonly Blob[], asTrained: boolean): Promise<SplatPeer> {
  const device = await pc.createGraphicsDevice(canvas, { deviceTypes: ['webgpu'], antialias: false });
  if (!device.isWebGPU) throw new Error('it found no WebGPU');
  const { wgpu } = device as unknown as { wgpu: GPUDevice };
  const hasTrainersBlur = asTrained ? giveTrainersBlur(wgpu) : undefined;
  const app = createApp(canvas, device);
  const eye = new pc.Entity();
  eye.addComponent('camera', { clearColor: pc.Color.BLACK, farClip: FAR });
  app.root.addChild(eye);
  await Promise.all(bundles.map((bundle) => addSplats(app, bundle))).catch((error: unknown) => {
    app.destroy();
    throw error;
  });

  const draw = (camera: Camera): void => {
    const { matrix, fieldOfViewDegrees } = glCamera(camera);
    const pose = new pc.Mat4().set(matrix);
    if (canvas.width !== camera.width) device.setResolution(camera.width, camera.height);
    Object.assign(eye.camera!, { fov: fieldOfViewDegrees, nearClip: camera.near });
    eye.setPosition(pose.getTranslation());
    eye.setRotation(new pc.Quat().setFromMat4(pose));
    app.update(0);
    app.fire('framerender');
    app.render();
    app.fire('frameend');
  };
  return {
    draw,
    finished: () => wgpu.queue.onSubmittedWorkDone(),
    async settleAt(camera) {
      const { colorUpdateAngle } = app.scene.gsplat;
      app.scene.gsplat.colorUpdateAngle = 0;
      for (let frame = 0; frame < SETTLING_FRAMES; frame++) {
        draw(camera);
        await wgpu.queue.onSubmittedWorkDone();
      }
      app.scene.gsplat.colorUpdateAngle = colorUpdateAngle;
      if (hasTrainersBlur?.() === false) throw new Error('its blur was not found in its shaders');
    },
    passTimes: (camera) => profiled(device, () => draw(camera)),
    dispose: () => app.destroy(),
  };
}

export const open: OpenPeer = (canvas, bundles) => openWith(canvas, bundles, false);

export const openAsTrained: OpenPeer = (canvas, bundles) => openWith(canvas, bundles, true);
