import type { Frame } from '../../engine/frame/frame-renderer.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { DrawnObject } from '../draw-list.ts';
import { Changes } from '../watch.ts';

/** Its textures are valid only during the call that hands it over. `gpu` changes after a lost device. */
export interface ShownFrame {
  readonly gpu: Gpu;
  readonly frame: Frame;
  /** At the viewport's full size. While it moves, the textures may be smaller. */
  readonly camera: Camera;
  readonly objects: readonly DrawnObject[];
}

export interface Viewport {
  /** Puts the frame on screen, with any overlays. */
  present(shown: ShownFrame): void;
}

/** Where a runtime's frames go. It outlasts a lost device. */
export class Screen {
  /** Announces a new viewport or size, and each call of `present`. */
  readonly changes = new Changes();
  readonly listeners = new Set<(shown: ShownFrame) => void>();
  #viewport: Viewport | undefined;
  #sizePx: Size = { width: 0, height: 0 };

  get viewport(): Viewport | undefined {
    return this.#viewport;
  }

  get isAttached(): boolean {
    return this.#viewport !== undefined;
  }

  get sizePx(): Size {
    return this.#sizePx;
  }

  get aspect(): number {
    const { width, height } = this.#sizePx;
    return width > 0 && height > 0 ? width / height : 1;
  }

  /** Frames are drawn only while a viewport is attached and has a size. Returns the function that detaches it. */
  attach(viewport: Viewport): () => void {
    this.#viewport = viewport;
    this.changes.announce();
    return () => {
      if (viewport !== this.#viewport) return;
      this.#viewport = undefined;
      this.changes.announce();
    };
  }

  resize(widthPx: number, heightPx: number): void {
    const sizePx = { width: Math.round(widthPx), height: Math.round(heightPx) };
    if (sizePx.width === this.#sizePx.width && sizePx.height === this.#sizePx.height) return;
    this.#sizePx = sizePx;
    this.changes.announce();
  }

  /** Calls `listener` after each frame is presented. Returns the function that stops it. */
  onFrame(listener: (shown: ShownFrame) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Hands the viewport its frame again, for it to paint other overlays on. The scene is drawn only if it has changed. */
  readonly present = this.changes.announce;
}
