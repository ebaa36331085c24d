import { createStore } from 'zustand/vanilla';
import { resized, type Camera } from '../geometry/cameras/camera.ts';
import { sessionStore } from '../scene/session-store.ts';
import { fitStore } from '../workbench/fit/store.ts';
import { requestFrame, type ShownFrame, type Viewport } from '../workbench/view/frames.ts';
import { shownFaults } from '../workbench/repair/health-store.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { paintFoundPoses } from './found-poses.ts';
import { paintFrustums } from './frustums.ts';
import { paintGuides } from './guides.ts';
import type { Compositor } from './overlays/compositor.ts';
import { Shapes } from './overlays/shapes.ts';
import { paintPlaceholders } from './placeholders.ts';
import type { PointerTool } from './pointer-tool.ts';

/** The camera of the picture on the screen, in CSS pixels, for what the page lays over it. */
export const shownStore = createStore<{ readonly camera?: Camera }>(() => ({}));

/** Shows the workbench's frames on a canvas. It fetches three.js for its first one, and starts afresh on each new device. */
export class Presenter implements Viewport {
  readonly #canvas: HTMLCanvasElement;
  readonly #tool: () => PointerTool;
  #device: GPUDevice | undefined;
  #compositor: Compositor | undefined;

  constructor(canvas: HTMLCanvasElement, tool: () => PointerTool) {
    this.#canvas = canvas;
    this.#tool = tool;
  }

  present({ gpu, frame, camera: frameCamera }: ShownFrame): void {
    if (gpu.device !== this.#device) void alertOnFailure(this.#moveTo(gpu.device));
    if (!this.#compositor) return;
    const { width, height } = this.#canvas.getBoundingClientRect();
    if (width === 0 || height === 0) return;
    const camera = resized(frameCamera, width, (width * frameCamera.height) / frameCamera.width);
    const { camera: pose, overlays, bvhLines } = sessionStore.getState();
    const textures = { color: frame.color.raw, depth: frame.depth.raw };
    const shapes = new Shapes();
    paintPlaceholders(shapes, camera);
    paintFrustums(shapes, camera);
    paintFoundPoses(shapes, camera);
    paintGuides(shapes, camera);
    shownStore.setState({ camera });
    this.#tool().paint?.(shapes, camera);
    this.#compositor.draw({
      ...textures,
      camera,
      pose,
      // The ground would spoil a comparison with a photo.
      overlays: fitStore.getState().photo ? { ...overlays, grid: false, axes: false } : overlays,
      bvhLines,
      faults: shownFaults(),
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
    requestFrame();
  }
}
