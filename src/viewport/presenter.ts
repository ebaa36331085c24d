import { resized } from '../geometry/cameras/camera.ts';
import type { ShownFrame, Viewport } from '../runtime/frames/screen.ts';
import { shownFaults } from '../workbench/repair/store.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { paintFoundPoses } from './found-poses.ts';
import { paintFrustums } from './frustums.ts';
import { paintGuides } from './guides.ts';
import type { Compositor } from './overlays/compositor.ts';
import { Shapes } from './overlays/shapes.ts';
import { paintPlaceholders } from './placeholders.ts';
import type { PointerTool } from './pointer-tool.ts';
import { viewportStore } from './store.ts';

/** Shows the workbench's frames on a canvas. It fetches three.js for its first one, and starts afresh on each new device. */
export class Presenter implements Viewport {
  readonly #workbench: Workbench;
  readonly #canvas: HTMLCanvasElement;
  readonly #tool: () => PointerTool;
  #device: GPUDevice | undefined;
  #compositor: Compositor | undefined;

  constructor(workbench: Workbench, canvas: HTMLCanvasElement, tool: () => PointerTool) {
    this.#workbench = workbench;
    this.#canvas = canvas;
    this.#tool = tool;
  }

  present({ gpu, frame, camera: frameCamera, objects }: ShownFrame): void {
    if (gpu.device !== this.#device) void this.#workbench.jobs.alertOnFailure(this.#moveTo(gpu.device));
    if (!this.#compositor) return;
    const { width, height } = this.#canvas.getBoundingClientRect();
    if (width === 0 || height === 0) return;
    const camera = resized(frameCamera, width, (width * frameCamera.height) / frameCamera.width);
    const { camera: pose, overlays, bvhLines, photo } = this.#workbench.session.getState();
    const textures = { color: frame.color.raw, depth: frame.depth.raw };
    const shapes = new Shapes();
    paintPlaceholders(this.#workbench, shapes, camera);
    paintFrustums(this.#workbench, shapes, camera);
    paintFoundPoses(this.#workbench, shapes, camera);
    paintGuides(this.#workbench, shapes, camera);
    viewportStore(this.#workbench).setState({ camera });
    this.#tool().paint?.(shapes, camera);
    this.#compositor.draw({
      ...textures,
      camera,
      pose,
      objects,
      // The ground would spoil a comparison with a photo.
      overlays: photo ? { ...overlays, grid: false, axes: false } : overlays,
      bvhLines,
      faults: shownFaults(this.#workbench),
      shapes,
    });
  }

  async release(): Promise<void> {
    const compositor = this.#compositor;
    this.#compositor = this.#device = undefined;
    await compositor?.release();
  }

  async #moveTo(device: GPUDevice): Promise<void> {
    const released = this.release();
    this.#device = device;
    const [{ Compositor }] = await Promise.all([import('./overlays/compositor.ts'), released]);
    const compositor = await Compositor.create(this.#canvas, device);
    if (device !== this.#device) return compositor.release();
    this.#compositor = compositor;
    this.#workbench.runtime.screen.present();
  }
}
