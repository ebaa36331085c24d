import { attribute, mix, positionGeometry, uniform, varying, vec2, vec4 } from 'three/tsl';
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Matrix4,
  Mesh,
  NodeMaterial,
  Vector2,
  type Node,
} from 'three/webgpu';
import { clipFromView, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { FAULT_COLORS, FAULT_KINDS, type FaultKind } from '../../geometry/meshes/faults.ts';
import type { ShownFaults } from '../../workbench/repair/store.ts';
import type { FrameTextures } from './frame-textures.ts';

/** In CSS pixels. Flipped and intersecting faces have outlines, and thin spots have dots. */
const LINE_WIDTHS: Readonly<Record<FaultKind, number>> = {
  holes: 2.5,
  nonManifoldEdges: 2.5,
  nonManifoldVertices: 9,
  flippedFaces: 1.25,
  intersectingFaces: 1.25,
  degenerateFaces: 5,
  thinFaces: 4,
};
/** Behind the surface, and in view. */
const OPACITY = { line: [0.35, 1], fill: [0.12, 0.6] } as const;
/** Gives a segment of no length a direction. Its square is still a normal float. */
const NUDGE = 1e-18;
/** For each corner of a segment's rectangle: which end, and which side. */
const RECTANGLE = Float32Array.of(0, -1, 0, 1, -1, 0, 1, 1, 0, 0, -1, 0, 1, 1, 0, 0, 1, 0);

/** Marks a mesh's faults. The marks stay on the GPU in the mesh's own space, so they follow it at no cost. */
export class FaultsLayer {
  readonly object = new Group();
  readonly #frame: FrameTextures;
  readonly #clipFromMarks = uniform(new Matrix4());
  readonly #halfSizePx = uniform(new Vector2());
  #marks: ShownFaults['marks'] | undefined;

  constructor(frame: FrameTextures) {
    this.#frame = frame;
  }

  update(camera: Camera, faults: ShownFaults | undefined): void {
    if (faults?.marks !== this.#marks) this.#load(faults?.marks);
    if (!faults) return;
    for (const mesh of this.object.children) mesh.visible = faults.kinds.includes(mesh.name as FaultKind);
    const viewFromMarks = mat4.multiply(mat4.invert(camera.worldFromView), faults.worldFromMarks);
    this.#clipFromMarks.value.fromArray(mat4.multiply(clipFromView(camera), viewFromMarks));
    this.#halfSizePx.value.set(camera.width / 2, camera.height / 2);
  }

  #load(marks: ShownFaults['marks'] | undefined): void {
    this.#marks = marks;
    for (const { geometry, material } of this.object.children as Mesh<BufferGeometry, NodeMaterial>[]) {
      geometry.dispose();
      material.dispose();
    }
    this.object.clear();
    if (!marks) return;
    // Fills go under lines, and lesser faults under graver ones.
    const kinds = FAULT_KINDS.toReversed();
    for (const kind of kinds) if (marks[kind].triangles.length > 0) this.#addFill(kind, marks[kind].triangles);
    for (const kind of kinds) if (marks[kind].segments.length > 0) this.#addLines(kind, marks[kind].segments);
  }

  #addFill(kind: FaultKind, triangles: Float32Array): void {
    const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(triangles, 3));
    const inClip = this.#clipFromMarks.mul(vec4(positionGeometry, 1));
    this.#add(kind, geometry, inClip, this.#opacity(inClip, OPACITY.fill));
  }

  /** Each segment is a rectangle on the screen that reaches past its ends, so one of no length is a square. */
  #addLines(kind: FaultKind, segments: Float32Array): void {
    const ends = new InstancedInterleavedBuffer(segments, 6);
    const geometry = new InstancedBufferGeometry()
      .setAttribute('position', new BufferAttribute(RECTANGLE, 3))
      .setAttribute('firstEnd', new InterleavedBufferAttribute(ends, 3, 0))
      .setAttribute('secondEnd', new InterleavedBufferAttribute(ends, 3, 3));
    geometry.instanceCount = segments.length / 6;

    const [from, to] = ['firstEnd', 'secondEnd'].map((name) =>
      this.#clipFromMarks.mul(vec4(attribute<'vec3'>(name, 'vec3'), 1)),
    );
    // Without a division by w, this holds for an end behind the camera too.
    const spanPx = to.xy.mul(from.w).sub(from.xy.mul(to.w)).mul(this.#halfSizePx);
    const along = spanPx.add(vec2(NUDGE, 0)).normalize();
    const [end, side] = [positionGeometry.x, positionGeometry.y];
    const outwards = along.mul(end.mul(2).sub(1)).add(vec2(along.y.negate(), along.x).mul(side));
    const centre = mix(from, to, end);
    const shift = outwards
      .mul(LINE_WIDTHS[kind] / 2)
      .div(this.#halfSizePx)
      .mul(centre.w);
    this.#add(kind, geometry, vec4(centre.xy.add(shift), centre.zw), this.#opacity(centre, OPACITY.line));
  }

  #opacity(inClip: Node<'vec4'>, [hidden, visible]: readonly [number, number]): Node<'float'> {
    const nearAndDepth = varying(inClip.zw);
    return mix(hidden, visible, this.#frame.visibility(nearAndDepth.x.div(nearAndDepth.y), -0.012, -0.004));
  }

  #add(kind: FaultKind, geometry: BufferGeometry, inClip: Node<'vec4'>, opacity: Node<'float'>): void {
    const material = new NodeMaterial();
    material.setValues({ transparent: true, side: DoubleSide, forceSinglePass: true });
    material.vertexNode = inClip;
    material.fragmentNode = vec4(...FAULT_COLORS[kind], opacity);
    this.object.add(Object.assign(new Mesh(geometry, material), { name: kind, frustumCulled: false }));
  }
}
