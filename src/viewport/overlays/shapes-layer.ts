import { attribute, mix, positionGeometry, uniform, vec2, vec4 } from 'three/tsl';
import {
  BufferGeometry,
  DoubleSide,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  NodeMaterial,
  Vector2,
} from 'three/webgpu';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { FrameTextures } from './frame-textures.ts';
import { FLOATS_PER_VERTEX, type Shapes } from './shapes.ts';

/** What the scene hides stays faintly in view, so that a selection behind a wall can be found. */
const HIDDEN_OPACITY = 0.2;

/** Draws `Shapes`: the selection's box and the gizmo. */
export class ShapesLayer {
  readonly object: Mesh;
  readonly #sizePx = uniform(new Vector2());
  #buffer = new InterleavedBuffer(new Float32Array(), FLOATS_PER_VERTEX);

  constructor(frame: FrameTextures) {
    const color = attribute<'vec4'>('color', 'vec4');
    const material = new NodeMaterial();
    material.setValues({ transparent: true, side: DoubleSide, forceSinglePass: true });
    material.vertexNode = vec4(positionGeometry.xy.div(this.#sizePx).sub(0.5).mul(vec2(2, -2)), 0, 1);
    const visibility = frame.visibility(positionGeometry.z, -0.01, -0.002);
    material.fragmentNode = vec4(color.rgb, color.a.mul(mix(HIDDEN_OPACITY, 1, visibility)));
    this.object = new Mesh(new BufferGeometry(), material);
  }

  update(camera: Camera, { vertices }: Shapes): void {
    this.object.visible = vertices.length > 0;
    if (!this.object.visible) return;
    if (vertices.length > this.#buffer.array.length) this.#allocate(2 * vertices.length);
    this.#buffer.set(vertices, 0).needsUpdate = true;
    this.object.geometry.setDrawRange(0, vertices.length / FLOATS_PER_VERTEX);
    this.#sizePx.value.set(camera.width, camera.height);
  }

  #allocate(floats: number): void {
    this.#buffer = new InterleavedBuffer(new Float32Array(floats), FLOATS_PER_VERTEX);
    this.object.geometry.dispose();
    this.object.geometry = new BufferGeometry()
      .setAttribute('position', new InterleavedBufferAttribute(this.#buffer, 3, 0))
      .setAttribute('color', new InterleavedBufferAttribute(this.#buffer, 4, 3));
  }
}
