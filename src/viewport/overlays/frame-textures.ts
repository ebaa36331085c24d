import { ivec2, screenCoordinate, select, smoothstep, step, textureLoad, uniform } from 'three/tsl';
import { ExternalTexture, FloatType, NearestFilter, RedFormat, type Node, type TextureNode } from 'three/webgpu';
import type { Camera } from '../../geometry/cameras/camera.ts';

function wrap(source: GPUTexture | null, kind: 'color' | 'depth'): ExternalTexture {
  const texture = new ExternalTexture(source);
  texture.minFilter = texture.magFilter = NearestFilter;
  if (kind === 'depth') Object.assign(texture, { format: RedFormat, type: FloatType });
  return texture;
}

/** The engine's colour and depth, read pixel for pixel by the overlays' shaders. */
export class FrameTextures {
  readonly color = textureLoad(wrap(null, 'color'), ivec2(screenCoordinate));
  readonly #depth = textureLoad(wrap(null, 'depth'), ivec2(screenCoordinate));
  /** Of an orthographic view, the stored depth that spans as much as the picture's height. Otherwise 0. */
  readonly #viewSpan = uniform(0);

  use(color: GPUTexture, depth: GPUTexture, { orthographic, near, height, fy }: Camera): void {
    this.#viewSpan.value = orthographic ? height / fy / (orthographic.far - near) : 0;
    const point = (node: TextureNode, source: GPUTexture, kind: 'color' | 'depth'): void => {
      if ((node.value as ExternalTexture).sourceTexture === source) return;
      node.value.dispose();
      node.value = wrap(source, kind);
    };
    point(this.color, color, 'color');
    point(this.#depth, depth, 'depth');
  }

  /** 1 where the frame shows nothing, and otherwise 0. */
  get emptiness(): Node<'float'> {
    return step(this.#depth.r, 0);
  }

  /**
   * 1 where something at `nearness` (stored depth) is in front of the scene and 0 where it is hidden. It changes over
   * between two margins, as shares of the depth, where a depth test would flicker on a surface that it touches.
   */
  visibility(nearness: Node<'float'>, hiddenAt: number, visibleAt: number): Node<'float'> {
    const span = select(this.#viewSpan.greaterThan(0), this.#viewSpan, nearness).uniformFlow();
    return smoothstep(hiddenAt, visibleAt, nearness.sub(this.#depth.r).div(span));
  }
}
