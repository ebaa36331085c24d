/** The trainers' picture, written out plainly in doubles from unpacked splats. The kernels are tested against it. */
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { SectionPlane } from '../../geometry/meshes/section.ts';
import type { LowPass } from '../../geometry/splats/splat-display.ts';
import { strengthAt } from '../../geometry/splats/splat-opacity.ts';
import { SH_DC, type ShDegree, type SplatBlock } from '../../geometry/splats/splats.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { TILE_PX, tileGrid } from './tiles.ts';

export interface TwinScene {
  readonly objects: readonly { readonly block: SplatBlock; readonly worldFromModel: mat4.Mat4 }[];
  readonly camera: Camera;
  readonly splatScale?: number;
  readonly maxShDegree?: ShDegree;
  readonly lowPass?: LowPass;
  readonly sections?: readonly SectionPlane[];
  /** In place of a splat's colour, from its view depth. */
  readonly shade?: (z: number) => vec3.Vec3;
  /** The transparent surfaces at a pixel, front to back, with premultiplied colours. */
  readonly layers?: (x: number, y: number) => { color: vec3.Vec3; alpha: number; z: number }[];
  /** The colour behind the splats at a pixel, and the view depth from which it hides them. */
  readonly backdrop?: (x: number, y: number) => { color: vec3.Vec3; z: number };
  /** Hears of each splat's weight at each pixel: its alpha times the transmittance before it. */
  readonly onBlend?: (object: number, index: number, weight: number) => void;
}

export interface TwinPicture {
  readonly pixels: Uint8ClampedArray;
  /** Red, green and blue before rounding. */
  readonly colors: Float64Array;
  /** Per tile: splats that reach 1/255 in some pixel; splats whose square touches it; splats blended, over its pixels. */
  readonly tiles: { reaching: number; touching: number; blended: number }[];
  /** Per pixel, the splat that takes transmittance to a half. */
  readonly surfaces: ({ object: number; z: number } | undefined)[];
}

interface Projected {
  readonly object: number;
  readonly index: number;
  readonly z: number;
  readonly center: readonly [number, number];
  readonly conic: vec3.Vec3;
  readonly radius: number;
  readonly opacity: number;
  readonly color: vec3.Vec3;
}

/** The real harmonics of degrees 1 to 3, with the Condon-Shortley sign, from the recurrence of Legendre's functions. */
function shBasis([x, y, z]: vec3.Vec3, maxDegree: number): number[] {
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  const legendre = (l: number, m: number): number => {
    if (l < m) return 0;
    if (l === m) return l === 0 ? 1 : -(2 * l - 1) * Math.hypot(x, y) * legendre(l - 1, l - 1);
    return ((2 * l - 1) * z * legendre(l - 1, m) - (l + m - 1) * legendre(l - 2, m)) / (l - m);
  };
  const basis: number[] = [];
  for (let l = 1; l <= maxDegree; l++) {
    for (let m = -l; m <= l; m++) {
      const order = Math.abs(m);
      const norm = Math.sqrt(
        (((m ? 2 : 1) * (2 * l + 1)) / (4 * Math.PI)) * (factorial(l - order) / factorial(l + order)),
      );
      basis.push(norm * legendre(l, order) * (m < 0 ? Math.sin : Math.cos)(order * Math.atan2(y, x)));
    }
  }
  return basis;
}

export function colorOf(block: SplatBlock, index: number, direction: vec3.Vec3, maxShDegree: number): vec3.Vec3 {
  const stored = (block.sh?.length ?? 0) / block.count / 3;
  const [r, g, b] = shBasis(direction, maxShDegree)
    .slice(0, stored)
    .reduce<vec3.Vec3>(
      (sum, weight, k) => vec3.add(sum, vec3.scale(vec3.at(block.sh!, index * stored + k), weight)),
      vec3.scale(vec3.at(block.dc, index), SH_DC),
    );
  return [Math.max(0, r + 0.5), Math.max(0, g + 0.5), Math.max(0, b + 0.5)];
}

function projectObject(scene: TwinScene, object: number): Projected[] {
  const { objects, camera, splatScale = 1, maxShDegree = 3, sections = [] } = scene;
  const { dilation, keepsMass } = scene.lowPass ?? { dilation: 0.3, keepsMass: false };
  const { block, worldFromModel } = objects[object];
  const { fx, fy, width, height, cx = width / 2, cy = height / 2, orthographic } = camera;
  const viewFromModel = mat4.multiply(mat4.invert(camera.worldFromView), worldFromModel);
  const eye = mat4.column(mat4.invert(viewFromModel), 3);
  const forward = mat4.column(mat4.invert(viewFromModel), 2);
  const limited = (px: number, side: number): number => Math.max(-0.15 * side, Math.min(1.15 * side, px));
  const projected: Projected[] = [];
  for (let i = 0; i < block.count; i++) {
    const position = vec3.at(block.positions, i);
    const [x, y, z] = mat4.transformPoint(viewFromModel, position);
    if (!(z > camera.near && z < (orthographic?.far ?? Infinity))) continue;
    const inWorld = mat4.transformPoint(worldFromModel, position);
    if (sections.some(({ point, normal }) => vec3.dot(vec3.subtract(inWorld, point), normal) > 0)) continue;
    const divisor = orthographic ? 1 : z;
    const center = [(fx * x) / divisor + cx, (fy * y) / divisor + cy] as const;
    const q = Array.from(block.rotations.subarray(4 * i, 4 * i + 4));
    const [qw, qx, qy, qz] = q.map((value) => value / Math.hypot(...q));
    const [sx, sy, sz] = vec3.at(block.logScales, i).map((value) => splatScale * Math.exp(value));
    const viewFromSplat = mat4.multiply(viewFromModel, mat4.compose(position, [qx, qy, qz, qw], [sx, sy, sz]));
    const jacobianX: vec3.Vec3 = [fx / divisor, 0, orthographic ? 0 : (cx - limited(center[0], width)) / z];
    const jacobianY: vec3.Vec3 = [0, fy / divisor, orthographic ? 0 : (cy - limited(center[1], height)) / z];
    let [a, b, c] = [dilation, 0, dilation];
    for (const axis of [0, 1, 2].map((index) => mat4.column(viewFromSplat, index))) {
      const [u, v] = [vec3.dot(jacobianX, axis), vec3.dot(jacobianY, axis)];
      [a, b, c] = [a + u * u, b + u * v, c + v * v];
    }
    const [det, middle] = [a * c - b * b, (a + c) / 2];
    const undilated = Math.max(0, (a - dilation) * (c - dilation) - b * b);
    const direction = vec3.normalize(orthographic ? forward : vec3.subtract(position, eye));
    projected.push({
      object,
      index: i,
      z,
      center,
      conic: [c / det, -b / det, a / det],
      radius: Math.ceil(3 * Math.sqrt(middle + Math.sqrt(Math.max(0.1, middle * middle - det)))),
      opacity: block.opacities[i] * (keepsMass ? Math.sqrt(undilated / det) : 1),
      color: scene.shade?.(z) ?? colorOf(block, i, direction, maxShDegree),
    });
  }
  return projected;
}

function alphaAt({ center, conic, opacity }: Projected, x: number, y: number): number {
  const [dx, dy] = [x + 0.5 - center[0], y + 0.5 - center[1]];
  const alpha = strengthAt(
    opacity,
    Math.sqrt(Math.max(0, conic[0] * dx * dx + 2 * conic[1] * dx * dy + conic[2] * dy * dy)),
  );
  return alpha < 1 / 255 ? 0 : Math.min(0.99, alpha);
}

export function drawOnCpu(scene: TwinScene): TwinPicture {
  const { width, height } = scene.camera;
  const { columns, rows } = tileGrid(scene.camera);
  const splats = scene.objects.flatMap((_, object) => projectObject(scene, object)).sort((p, q) => p.z - q.z);
  const picture: TwinPicture = {
    pixels: new Uint8ClampedArray(4 * width * height),
    colors: new Float64Array(3 * width * height),
    tiles: [],
    surfaces: [],
  };

  for (let tile = 0; tile < columns * rows; tile++) {
    const corner = [(tile % columns) * TILE_PX, Math.floor(tile / columns) * TILE_PX];
    const list = splats.filter(({ center, radius }) =>
      corner.every((low, axis) => center[axis] + radius >= low && center[axis] - radius < low + TILE_PX),
    );
    const reaching = new Set<Projected>();
    let blended = 0;
    for (let y = corner[1]; y < Math.min(height, corner[1] + TILE_PX); y++) {
      for (let x = corner[0]; x < Math.min(width, corner[0] + TILE_PX); x++) {
        const behind = scene.backdrop?.(x, y) ?? { color: [0, 0, 0], z: Infinity };
        let color: vec3.Vec3 = [0, 0, 0];
        let [transmittance, clearness, stopped] = [1, 1, false];
        const layers = scene.layers?.(x, y) ?? [];
        const passLayers = (z: number): void => {
          for (; layers.length > 0 && layers[0].z < z; layers.shift()) {
            color = vec3.add(color, vec3.scale(layers[0].color, transmittance * clearness));
            clearness *= 1 - layers[0].alpha;
          }
        };
        for (const splat of list) {
          const alpha = alphaAt(splat, x, y);
          if (alpha === 0) continue;
          reaching.add(splat);
          stopped ||= splat.z >= behind.z || transmittance * (1 - alpha) < 0.0001;
          if (stopped) continue;
          passLayers(splat.z);
          color = vec3.add(color, vec3.scale(splat.color, alpha * transmittance * clearness));
          scene.onBlend?.(splat.object, splat.index, alpha * transmittance);
          transmittance *= 1 - alpha;
          if (transmittance <= 0.5) picture.surfaces[y * width + x] ??= splat;
          blended++;
        }
        passLayers(Infinity);
        color = vec3.add(color, vec3.scale(behind.color, transmittance * clearness));
        picture.colors.set(color, 3 * (y * width + x));
        picture.pixels.set([...vec3.scale(color, 255), 255], 4 * (y * width + x));
      }
    }
    picture.tiles.push({ reaching: reaching.size, touching: list.length, blended });
  }
  return picture;
}
