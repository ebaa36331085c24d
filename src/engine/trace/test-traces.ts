/** Small scenes for the tracer's tests, and ways to read their pictures. */
import { afterEach } from 'vitest';
import { lookAt, windowOf, type Camera, type PixelRect } from '../../geometry/cameras/camera.ts';
import type { Light } from '../../geometry/looks/light.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { EncodedImage, Material } from '../../geometry/looks/material.ts';
import type { Surroundings } from '../../geometry/looks/panorama.ts';
import { DEFAULT_TRACE_SETTINGS, type TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { SH_DC, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { GpuModel } from '../frame/gpu-model.ts';
import { DEFAULT_FRAME_SETTINGS, type FrameObject, type FrameSettings } from '../frame/request.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { paintPanorama } from '../raster/panorama.ts';
import { lightOfByte, modelOf, shape, type Shape } from '../raster/test-scene.ts';
import { PathTracer } from './path-tracer.ts';
import type { TraceRequest } from './request.ts';
import { tracePicture } from './trace-painter.ts';

/** Parallel rays from `position` towards the origin, over a square from -2 to 2 at 4 pixels a unit. */
export const parallelFrom = (position: Vec3): Camera => ({
  worldFromView: lookAt(position, [0, 0, 0], [0, 1, 0]),
  width: 16,
  height: 16,
  fx: 4,
  fy: 4,
  near: 0.1,
  orthographic: { far: 100 },
});

export const lambert = (r: number, g: number = r, b: number = r): Partial<Material> => ({
  baseColor: [r, g, b, 1],
  specular: 0,
});

export const skyOf = (lightFrom: (direction: Vec3) => Vec3): Surroundings => ({
  panorama: paintPanorama(64, 32, lightFrom),
  rotationDegrees: 0,
  intensity: 1,
  backdrop: true,
});

const NIGHT: Surroundings = { ...skyOf(() => [0, 0, 0]), backdrop: false };

/** By default a sun straight ahead of the camera, under which a Lambert surface shows its colour. */
export const lightOf = (light: Partial<Light> = {}): Light => ({
  kind: 'sun',
  position: [0, 0, 0],
  direction: [0, 0, -1],
  color: [1, 1, 1],
  intensity: Math.PI,
  coneDegrees: 60,
  coneSoftness: 0,
  ...light,
});

/** Closed, of radius 1, with smooth normals. */
export function ball(rings = 8): Shape {
  const around = 2 * rings;
  const points = Array.from({ length: (rings + 1) * around }, (_, i): Vec3 => {
    const [down, turn] = [Math.floor(i / around), i % around].map((step) => (step * Math.PI) / rings);
    const radius = Math.fround(1 + Math.sin(down)) - 1;
    return [radius * Math.sin(turn), Math.cos(down), radius * Math.cos(turn)];
  });
  const indices = points.slice(around).flatMap((_, i) => {
    const next = i - (i % around) + ((i + 1) % around);
    return [i, i + around, next + around, i, next + around, next];
  });
  return { ...shape('triangles', points, indices), normals: new Float32Array(points.flat()) };
}

/** Closed, around the origin. */
export function slab([x, y, z]: Vec3): Shape {
  const corners = Array.from({ length: 8 }, (_, i): Vec3 => [i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z]);
  const faces = [
    [4, 5, 7, 6],
    [1, 0, 2, 3],
    [5, 1, 3, 7],
    [0, 4, 6, 2],
    [6, 7, 3, 2],
    [0, 1, 5, 4],
  ];
  return shape(
    'triangles',
    corners,
    faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
  );
}

/** Three wide, flat splats of one colour, one on another, which together let nothing through. */
export const sheet = (z: number, color: Vec3): SplatBlock => {
  const thrice = (...values: number[]): Float32Array => new Float32Array([...values, ...values, ...values]);
  return {
    count: 3,
    positions: thrice(0, 0, z),
    logScales: thrice(6, 6, -5),
    rotations: thrice(1, 0, 0, 0),
    opacities: thrice(1),
    dc: thrice(...color.map((value) => (value - 0.5) / SH_DC)),
    sh: new Float32Array(0),
  };
};

export const at = (position: Vec3, size = 1): mat4.Mat4[] => [mat4.compose(position, [0, 0, 0, 1], [size, size, size])];

export type TraceOptions = Partial<TraceSettings> &
  Partial<FrameSettings> & {
    readonly camera?: Camera;
    readonly transparent?: boolean;
    /** The only pixels to trace. They keep their places in the whole picture. */
    readonly only?: PixelRect;
  };

/** One row of the default camera's picture. */
export const row = (y: number): PixelRect => ({ x: 0, y, width: 16, height: 1 });

export interface Traced {
  readonly pixels: Uint8Array;
  /** The bytes of one pixel. */
  readonly pixel: (x: number, y: number) => number[];
  /** The mean light within a rectangle, by default all that was traced. */
  readonly light: (rect?: PixelRect) => Vec3;
}

interface TestTraces {
  readonly tracer: PathTracer;
  /** It lasts until the test ends. */
  readonly object: (shapes: Shape[], rest?: Partial<FrameObject>, images?: EncodedImage[]) => Promise<FrameObject>;
  readonly requestOf: (objects: readonly FrameObject[], options?: TraceOptions) => TraceRequest;
  /** By default from +Z, in the dark, and with neither denoiser nor tone map. */
  readonly trace: (objects: readonly FrameObject[], options?: TraceOptions) => Promise<Traced>;
}

function tracedOf(pixels: Uint8Array, traced: PixelRect): Traced {
  const pixel = (x: number, y: number): number[] => {
    const first = 4 * ((y - traced.y) * traced.width + x - traced.x);
    return [...pixels.subarray(first, first + 4)];
  };
  const light = (rect: PixelRect = traced): Vec3 => {
    const inside = Array.from({ length: rect.width * rect.height }, (_, i) =>
      pixel(rect.x + (i % rect.width), rect.y + Math.floor(i / rect.width)),
    );
    const mean = (c: number): number => inside.reduce((sum, bytes) => sum + lightOfByte(bytes[c]), 0) / inside.length;
    return [mean(0), mean(1), mean(2)];
  };
  return { pixels, pixel, light };
}

/**
 * A software GPU takes seconds over each kernel, so there the tests share one that has all of `features`. On a hardware
 * GPU each scene gets its own, as it does in the app.
 */
export function testTraces(gpu: Gpu, features: readonly string[] = []): TestTraces {
  const tracer = new PathTracer(gpu, undefined, gpu.adapter.software ? features : []);
  const models = new HandleGroup();
  afterEach(() => {
    tracer.release();
    models.release();
  });
  const requestOf: TestTraces['requestOf'] = (
    objects,
    { camera = parallelFrom([0, 0, 8]), transparent, only, ...rest } = {},
  ) => ({
    objects,
    camera: only ? windowOf(camera, only) : camera,
    transparent,
    settings: { ...DEFAULT_FRAME_SETTINGS, environment: NIGHT, ...rest },
    trace: { ...DEFAULT_TRACE_SETTINGS, samples: 32, denoise: false, toneMap: 'none', ...rest },
  });
  return {
    tracer,
    requestOf,
    async object(shapes, rest, images) {
      const model = models.add(await GpuModel.upload(gpu, modelOf(shapes, images)));
      return { model, worldFromModel: mat4.IDENTITY, ...rest };
    },
    async trace(objects, options = {}) {
      const request = requestOf(objects, options);
      const { width, height } = request.camera;
      return tracedOf(await tracePicture(gpu, tracer, request), options.only ?? { x: 0, y: 0, width, height });
    },
  };
}
