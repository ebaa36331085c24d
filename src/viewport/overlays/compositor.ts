import { LinearSRGBColorSpace, OrthographicCamera, Scene, WebGPURenderer } from 'three/webgpu';
import type { FrameObject } from '../../engine/frame/request.ts';
import { groundUnder } from '../../engine/raster/extent.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { BvhLines } from '../../runtime/state.ts';
import type { CameraPose } from '../../scene/document.ts';
import type { ShownFaults } from '../../workbench/repair/store.ts';
import type { Overlays } from '../../workbench/session.ts';
import { Backdrop } from './backdrop.ts';
import { BvhLayer } from './bvh-layer.ts';
import { FaultsLayer } from './faults-layer.ts';
import { FrameTextures } from './frame-textures.ts';
import { ShapesLayer } from './shapes-layer.ts';
import type { Shapes } from './shapes.ts';

export interface Composition {
  /** The engine's frame: display-space colour, and stored depth. */
  readonly color: GPUTexture;
  readonly depth: GPUTexture;
  /** The frame's camera, in CSS pixels. */
  readonly camera: Camera;
  readonly pose: CameraPose;
  readonly objects: readonly FrameObject[];
  readonly overlays: Overlays;
  readonly bvhLines: BvhLines | undefined;
  readonly faults: ShownFaults | undefined;
  readonly shapes: Shapes;
}

/** The grid lies under the meshes. With splats it stays at height 0, which is where a levelled capture has its ground. */
const gridHeight = (objects: readonly FrameObject[]): number =>
  objects.some(({ model }) => model.splats.length > 0)
    ? 0
    : groundUnder(objects.map(({ model, ...placing }) => ({ meshes: model.meshes, ...placing })));

/** Puts the engine's frame on the canvas with the overlays on top, by three.js on the engine's device. */
export class Compositor {
  readonly #renderer: WebGPURenderer;
  readonly #scene = new Scene();
  /** three.js wants one. Each layer projects by itself, in the engine's conventions. */
  readonly #unusedCamera = new OrthographicCamera();
  readonly #frame = new FrameTextures();
  readonly #backdrop = new Backdrop(this.#frame);
  readonly #bvh = new BvhLayer(this.#frame);
  readonly #faults = new FaultsLayer(this.#frame);
  readonly #shapes = new ShapesLayer(this.#frame);

  static async create(canvas: HTMLCanvasElement, device: GPUDevice): Promise<Compositor> {
    const renderer = new WebGPURenderer({ canvas, device, antialias: true, alpha: false, depth: false });
    // Equal to the working space, so that no conversion runs: the frame is in display space already.
    renderer.outputColorSpace = LinearSRGBColorSpace;
    renderer.sortObjects = false;
    // The workbench reports a lost device and hands over a new one.
    renderer.onDeviceLost = () => undefined;
    return new Compositor(await renderer.init());
  }

  private constructor(renderer: WebGPURenderer) {
    this.#renderer = renderer;
    for (const { object } of [this.#backdrop, this.#bvh, this.#faults, this.#shapes]) {
      object.frustumCulled = false;
      this.#scene.add(object);
    }
  }

  draw({ color, depth, camera, pose, objects, overlays, bvhLines, faults, shapes }: Composition): void {
    const canvas = this.#renderer.domElement;
    // Resizing clears the canvas, so it waits for a frame of the new size.
    if (canvas.width !== color.width || canvas.height !== color.height) {
      this.#renderer.setSize(color.width, color.height, false);
    }
    this.#frame.use(color, depth, camera);
    this.#backdrop.update(camera, pose, overlays, gridHeight(objects), color.width / camera.width);
    this.#bvh.update(camera, bvhLines);
    this.#faults.update(camera, faults);
    this.#shapes.update(camera, shapes);
    this.#renderer.render(this.#scene, this.#unusedCamera);
  }

  async release(): Promise<void> {
    await this.#renderer.dispose();
  }
}
