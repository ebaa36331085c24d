import { createStore } from 'zustand/vanilla';
import { SceneBvh } from '../engine/bvh/scene-bvh.ts';
import type { Shutter } from '../engine/deform/animator.ts';
import { FrameRenderer, type FrameObject } from '../engine/frame/frame-renderer.ts';
import type { GpuModel } from '../engine/frame/gpu-model.ts';
import { requestDevice, type DeviceOptions } from '../engine/gpu/device.ts';
import { UnsupportedError } from '../engine/gpu/errors.ts';
import { Gpu } from '../engine/gpu/gpu.ts';
import type { TuningStore } from '../engine/gpu/tuner.ts';
import type { AssetId, NodeId, Scene, SceneNode } from '../scene/document.ts';
import { showAlert } from '../scene/notices.ts';
import { sessionStore } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { delay, trackWork } from './idle.ts';
import { scenePoser } from './view/poses.ts';

export interface NodeObject extends FrameObject {
  readonly node: NodeId;
  /** It is a source of that node, shown in its place by a wipe. */
  readonly standsIn?: boolean;
}

/** Calls on a lost device can fail a moment before the loss is announced. */
const LOSS_NOTICE_MS = 100;

/** A scene that keeps bringing the driver down must not do so for ever. */
const MAX_LOSSES_PER_MINUTE = 3;

/** All that lives on one device. It is a cache of the document: after a loss, a new one is filled from scratch. */
export class Engine {
  readonly gpu: Gpu;
  /** The viewport's. */
  readonly renderer: FrameRenderer;
  readonly bvh: SceneBvh;
  /** Over what a wipe shows left of its divider. The first pick there fills it. */
  readonly wipeBvh: SceneBvh;
  readonly models = new Map<AssetId, GpuModel>();
  /** Of the nodes with splat edits. A node whose edits could not be applied has an entry without a model. */
  readonly edited = new Map<NodeId, GpuModel | undefined>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(gpu: Gpu) {
    this.gpu = gpu;
    this.renderer = new FrameRenderer(gpu);
    this.bvh = new SceneBvh(gpu);
    this.wipeBvh = new SceneBvh(gpu);
  }

  /** What a node shows: its asset, with its splat edits applied. */
  modelOf({ id, asset }: SceneNode): GpuModel | undefined {
    return this.edited.has(id) ? this.edited.get(id) : this.models.get(asset);
  }

  /** The visible nodes whose assets are on the GPU, posed for the timeline, and with a shutter also around that moment. */
  objects(scene: Scene, shutter?: Shutter): NodeObject[] {
    const posed = scenePoser(scene, shutter);
    return scene.nodes.flatMap((node) => {
      const model = this.modelOf(node);
      if (!model || !node.visible) return [];
      const { wireframe, material, rays } = node;
      return {
        node: node.id,
        model: posed(node, model),
        worldFromModel: worldFromModel(node),
        wireframe,
        material,
        rays,
      };
    });
  }

  /** Drawing awaits between its steps, so it takes turns with other drawing and with releasing what it draws. */
  inTurn<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return trackWork(result);
  }

  /** Nothing, instead of a rejection, if `work` failed because the device was lost: recovery does it again. */
  async unlessLost<Result>(work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      if (await Promise.race([this.gpu.device.lost, delay(LOSS_NOTICE_MS)])) return undefined;
      throw error;
    }
  }
}

/** Empty while a device is being requested, and when there is none to be had. */
export const engineStore = createStore<{ readonly engine?: Engine }>(() => ({}));

let starting: Promise<Engine> | undefined;
let lossTimesMs: number[] = [];

/** Waits out start-up and recovery. Rejects with an `UnsupportedError` when there is no GPU. */
export function currentEngine(): Promise<Engine> {
  return starting ?? Promise.reject(new Error('The workbench has not been started.'));
}

export function startEngine(options: DeviceOptions): Promise<Engine> {
  starting = trackWork(connect(options));
  starting.catch((error: Error) => {
    const reason = error instanceof UnsupportedError ? error.reason : 'no-device';
    sessionStore.setState({ gpu: { state: 'unsupported', reason, message: error.message } });
  });
  return starting;
}

async function connect(options: DeviceOptions): Promise<Engine> {
  lossTimesMs = lossTimesMs.filter((ms) => performance.now() - ms < 60_000);
  if (lossTimesMs.length > MAX_LOSSES_PER_MINUTE) {
    throw new UnsupportedError(
      'no-device',
      'The graphics driver keeps dropping the WebGPU device. Reload to try again.',
    );
  }
  const device = await requestWithPatience(options);
  const engine = new Engine(new Gpu(device, { tuningStore: tuningStore() }));
  device.addEventListener('uncapturederror', ({ error }) => {
    if (!engine.gpu.memory.explains(error)) showAlert(`The GPU reported an error: ${error.message}`);
  });
  void device.lost.then(() => {
    lossTimesMs.push(performance.now());
    void startEngine(options);
    engineStore.setState({ engine: undefined });
    sessionStore.setState({ gpu: { state: 'recovering' } });
  });
  const { name, software } = engine.gpu.adapter;
  engineStore.setState({ engine });
  sessionStore.setState({ gpu: { state: 'ready', adapter: name, software } });
  return engine;
}

/** Just after a loss the browser may have no adapter to give, while it restarts its GPU process. */
async function requestWithPatience(options: DeviceOptions): Promise<GPUDevice> {
  for (const waitMs of lossTimesMs.length > 0 ? [250, 1000, 3000] : []) {
    const device = await requestDevice(options).catch(() => delay(waitMs));
    if (device) return device;
  }
  return requestDevice(options);
}

function tuningStore(): TuningStore | undefined {
  try {
    return localStorage;
  } catch {
    // Reading the property throws where site data is blocked.
    return undefined;
  }
}
