/** The current PlayCanvas, streaming with its own defaults but for a budget that lets it show as much as Tessera does. */
import * as pc from 'playcanvas';
import { TRAINER_NEAR } from '../../geometry/cameras/camera.ts';
import { FAR } from '../splat-peers/peer.ts';
import type { CreateRacer } from './race.ts';
import { HEIGHT, ROTATION, WIDTH } from './stage.ts';

export const PEER_NAME = `PlayCanvas ${pc.version}`;

const SPLAT_BUDGET = 4_000_000;
/** It has finished once it has loaded nothing for this many frames. */
const QUIET_FRAMES = 20;
const TIME_LIMIT_MS = 60_000;

export const createPlayCanvas: CreateRacer = async (canvas, onFrame) => {
  const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes: ['webgpu'], antialias: false });
  if (!graphicsDevice.isWebGPU) throw new Error('it found no WebGPU');
  const { wgpu } = graphicsDevice as unknown as { wgpu: GPUDevice };
  const app = new pc.AppBase(canvas);
  const parts = {
    graphicsDevice,
    componentSystems: [pc.CameraComponentSystem, pc.GSplatComponentSystem],
    resourceHandlers: [pc.TextureHandler, pc.GSplatHandler],
  };
  app.init(Object.assign(new pc.AppOptions(), parts));
  graphicsDevice.setResolution(WIDTH, HEIGHT);
  app.scene.gsplat.splatBudget = SPLAT_BUDGET;
  let quietFrames = 0;
  app.systems.gsplat!.on('frame:ready', (_camera: unknown, _layer: unknown, isReady: boolean, loading: number) => {
    quietFrames = isReady && loading === 0 ? quietFrames + 1 : 0;
  });
  return {
    async stream(url, { position, target, fieldOfViewDegrees: fov }) {
      const eye = new pc.Entity();
      eye.addComponent('camera', { clearColor: pc.Color.BLACK, nearClip: TRAINER_NEAR, farClip: FAR, fov });
      app.root.addChild(eye);
      eye.setPosition(...position);
      eye.lookAt(...target);
      const asset = new pc.Asset('splats', 'gsplat', { url });
      await new Promise((resolve, reject) => {
        asset.once('load', resolve);
        asset.once('error', (cause: unknown) => reject(new Error(String(cause))));
        app.assets.add(asset);
        app.assets.load(asset);
      });
      const entity = new pc.Entity();
      entity.setLocalRotation(...ROTATION);
      entity.addComponent('gsplat', { asset, unified: true });
      app.root.addChild(entity);
      const inFlight: Promise<unknown>[] = [];
      for (const startMs = performance.now(); quietFrames < QUIET_FRAMES;) {
        if (performance.now() - startMs > TIME_LIMIT_MS) throw new Error('it did not finish loading');
        // Nothing composites this canvas, so nothing else would keep frames from piling up.
        if (inFlight.length >= 2) await inFlight.shift();
        await new Promise(requestAnimationFrame);
        app.update(1 / 60);
        app.fire('framerender');
        app.render();
        app.fire('frameend');
        inFlight.push(wgpu.queue.onSubmittedWorkDone());
        onFrame(quietFrames === QUIET_FRAMES);
      }
    },
    dispose: () => app.destroy(),
  };
};
