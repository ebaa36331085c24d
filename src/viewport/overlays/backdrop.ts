import {
  abs,
  float,
  fract,
  fwidth,
  max,
  mix,
  positionGeometry,
  screenUV,
  select,
  smoothstep,
  step,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import { BufferAttribute, BufferGeometry, Mesh, NodeMaterial, Vector2, Vector3, type Node } from 'three/webgpu';
import { rayThrough, type Camera } from '../../geometry/cameras/camera.ts';
import { distance, scale, subtract } from '../../geometry/maths/vec3.ts';
import type { CameraPose } from '../../scene/document.ts';
import type { Overlays } from '../../workbench/session.ts';
import type { FrameTextures } from './frame-textures.ts';
import { AXIS_COLORS, GRID_COLOR } from './palette.ts';

/** The finest cells are between 10^-1.3 and 10^-2.3 of the distance to what the camera looks at. */
const FINEST_DECADE = -1.3;
const OPACITY = { minor: 0.16, major: 0.3, axis: 0.65 };
/** In distances to what the camera looks at. */
const FADE_RADIUS = 2.4;

/**
 * One triangle over the whole canvas: the engine's frame, and on it the ground's grid and axes, found by casting each
 * pixel's ray. Lengths are in finest cells and from a major line near the camera, so any scale and place is as precise.
 */
export class Backdrop {
  readonly object: Mesh;
  readonly #cornerRay = uniform(new Vector3());
  readonly #rayAcross = uniform(new Vector3());
  readonly #rayDown = uniform(new Vector3());
  readonly #eye = uniform(new Vector3());
  /** An orthographic view's rays start apart. */
  readonly #eyeAcross = uniform(new Vector3());
  readonly #eyeDown = uniform(new Vector3());
  readonly #origin = uniform(new Vector2());
  readonly #focus = uniform(new Vector2());
  readonly #fadeRadius = uniform(1);
  readonly #near = uniform(1);
  /** 0 in perspective. */
  readonly #far = uniform(0);
  readonly #lineWidthPx = uniform(1);
  /** Of the lines every 1, 10 and 100 cells. */
  readonly #gridOpacity = uniform(new Vector3());
  readonly #axisOpacity = uniform(0);

  constructor(frame: FrameTextures) {
    const geometry = new BufferGeometry();
    geometry.setAttribute('position', new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3));
    const material = new NodeMaterial();
    material.vertexNode = vec4(positionGeometry, 1);
    material.fragmentNode = vec4(this.#color(frame), 1);
    this.object = new Mesh(geometry, material);
  }

  update(
    camera: Camera,
    { position, target }: CameraPose,
    { grid, axes }: Overlays,
    height: number,
    pixelRatio: number,
  ): void {
    const { origin: eye, direction: corner } = rayThrough(camera, 0, 0);
    const reach = Math.max(distance(position, target), camera.orthographic ? 0 : Math.abs(eye[1] - height));
    const decade = Math.log10(reach) + FINEST_DECADE;
    const cell = 10 ** Math.floor(decade);
    const [baseX, baseZ] = [position[0], position[2]].map((value) => 100 * Math.round(value / cell / 100));

    this.#cornerRay.value.set(...corner);
    const [across, down] = [rayThrough(camera, camera.width, 0), rayThrough(camera, 0, camera.height)];
    this.#rayAcross.value.set(...subtract(across.direction, corner));
    this.#rayDown.value.set(...subtract(down.direction, corner));
    this.#eyeAcross.value.set(...scale(subtract(across.origin, eye), 1 / cell));
    this.#eyeDown.value.set(...scale(subtract(down.origin, eye), 1 / cell));
    this.#eye.value.set(eye[0] / cell - baseX, (eye[1] - height) / cell, eye[2] / cell - baseZ);
    this.#origin.value.set(-baseX, -baseZ);
    this.#focus.value.set(target[0] / cell - baseX, target[2] / cell - baseZ);
    this.#fadeRadius.value = (FADE_RADIUS * reach) / cell;
    this.#near.value = camera.near / cell;
    this.#far.value = (camera.orthographic?.far ?? 0) / cell;
    this.#lineWidthPx.value = Math.max(1, 0.8 * pixelRatio);
    // As the camera backs away, each set of lines takes on the look of the next finer, so nothing jumps at a decade.
    const fresh = 1 - (decade - Math.floor(decade));
    const { minor, major, axis } = OPACITY;
    this.#gridOpacity.value
      .set(minor * fresh ** 2, minor + (major - minor) * fresh, major)
      .multiplyScalar(Number(grid));
    this.#axisOpacity.value = axes ? axis : 0;
  }

  #color(frame: FrameTextures): Node<'vec3'> {
    const ray = this.#cornerRay.add(this.#rayAcross.mul(screenUV.x)).add(this.#rayDown.mul(screenUV.y));
    const eye = this.#eye.add(this.#eyeAcross.mul(screenUV.x)).add(this.#eyeDown.mul(screenUV.y));
    const depth = eye.y.negate().div(ray.y);
    const ground = eye.xz.add(ray.xz.mul(depth));
    const cellsPerPx = fwidth(ground).max(1e-9);
    const coverage = (cellsAway: Node<'vec2'>): Node<'vec2'> =>
      cellsAway.div(cellsPerPx).negate().add(this.#lineWidthPx.add(1).div(2)).saturate();
    const linesEvery = (cells: number): Node<'float'> => {
      const both = coverage(abs(fract(ground.div(cells).add(0.5)).sub(0.5)).mul(cells));
      // Lines that crowd within a few pixels would shimmer.
      const room = smoothstep(0.05, 0.3, max(cellsPerPx.x, cellsPerPx.y).div(cells)).oneMinus();
      return max(both.x, both.y).mul(room);
    };

    const lines = vec3(linesEvery(1), linesEvery(10), linesEvery(100)).mul(this.#gridOpacity);
    const axes = coverage(abs(ground.sub(this.#origin))).mul(this.#axisOpacity);
    const gridded = mix(frame.color.rgb, vec3(...GRID_COLOR), max(lines.x, max(lines.y, lines.z)));
    const painted = mix(mix(gridded, vec3(...AXIS_COLORS[0]), axes.y), vec3(...AXIS_COLORS[2]), axes.x);

    const fade = smoothstep(0.1, 1, ground.distance(this.#focus).div(this.#fadeRadius)).oneMinus();
    const flat = this.#far.greaterThan(0);
    const nearness = select(flat, this.#far.sub(depth).div(this.#far.sub(this.#near)), this.#near.div(depth));
    // A floor at the grid's own height hides it. From below, it would only be in the way of the scene's underside.
    const strength = fade.mul(frame.visibility(nearness, 0.002, 0.03)).mul(max(step(ray.y, 0), frame.emptiness));
    const onGround = depth.greaterThan(float(0)).or(flat).and(strength.greaterThan(0));
    return select(onGround, mix(frame.color.rgb, painted, strength), frame.color.rgb).uniformFlow();
  }
}
