import { mix, positionGeometry, uniform, varying, vec4 } from 'three/tsl';
import { BufferAttribute, BufferGeometry, LineSegments, Matrix4, NodeMaterial } from 'three/webgpu';
import { clipFromView, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { BvhLines } from '../../runtime/state.ts';
import type { FrameTextures } from './frame-textures.ts';
import { BVH_COLOR } from './palette.ts';

const OPACITY = 0.8;

/** The boxes of one level of the BVH. There can be a great many, so they stay on the GPU as plain lines. */
export class BvhLayer {
  readonly object: LineSegments;
  readonly #clipFromLines = uniform(new Matrix4());
  readonly #hiddenOpacity = uniform(0);
  #shown: BvhLines | undefined;

  constructor(frame: FrameTextures) {
    const inClip = this.#clipFromLines.mul(vec4(positionGeometry, 1));
    const nearAndDepth = varying(inClip.zw);
    const visibility = frame.visibility(nearAndDepth.x.div(nearAndDepth.y), -0.004, -0.001);
    const material = new NodeMaterial();
    material.transparent = true;
    material.vertexNode = inClip;
    material.fragmentNode = vec4(...BVH_COLOR, mix(this.#hiddenOpacity, OPACITY, visibility));
    this.object = new LineSegments(new BufferGeometry(), material);
  }

  update(camera: Camera, boxes: BvhLines | undefined): void {
    if (boxes !== this.#shown) {
      this.#shown = boxes;
      this.object.geometry.dispose();
      this.object.geometry = new BufferGeometry();
      if (boxes) this.object.geometry.setAttribute('position', new BufferAttribute(boxes.lines, 3));
    }
    this.object.visible = boxes !== undefined && boxes.lines.length > 0;
    if (!boxes) return;
    const viewFromLines = mat4.multiply(mat4.invert(camera.worldFromView), mat4.translation(boxes.origin));
    this.#clipFromLines.value.fromArray(mat4.multiply(clipFromView(camera), viewFromLines));
    // Hidden edges help to read a few boxes, and would bury the object under thousands.
    this.#hiddenOpacity.value = Math.min(0.15, 10 / boxes.boxes);
  }
}
