import { zlibSync } from 'fflate';
import { expect } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { lookAt, type Camera } from '../../geometry/cameras/camera.ts';
import { IDENTITY, type Mat4 } from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL, type EncodedImage, type Material, type TextureUse } from '../../geometry/looks/material.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Model } from '../../geometry/models/model.ts';
import { ONE_PART } from '../../geometry/models/parts.ts';
import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { MeshChunks } from './mesh-chunks.ts';
import { MeshRasteriser, type MeshObject, type MeshView } from './mesh-rasteriser.ts';

/** From z = 4 towards the origin. The plane z = 0 is seen from -2 to 2, at 8 pixels a unit. */
export const FRONT_CAMERA: Camera = {
  worldFromView: lookAt([0, 0, 4], [0, 0, 0], [0, 1, 0]),
  width: 32,
  height: 32,
  fx: 32,
  fy: 32,
  near: 0.1,
};

export type Shape = Omit<Partial<Primitive>, 'material'> & { material?: Partial<Material>; at?: readonly Mat4[] };

export function shape(kind: Primitive['kind'], positions: readonly Vec3[], indices: readonly number[] = []): Shape {
  return { kind, positions: new Float32Array(positions.flat()), indices: new Uint32Array(indices) };
}

/** A square that faces +z, with its texture upright. */
export function square(halfSide = 2, z = 0): Shape {
  const corner = (x: number, y: number): Vec3 => [x * halfSide, y * halfSide, z];
  return {
    ...shape('triangles', [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)], [0, 1, 2, 0, 2, 3]),
    uvs: [new Float32Array([0, 1, 1, 1, 1, 0, 0, 0])],
  };
}

export const unlit = (r: number, g: number, b: number, a = 1): Partial<Material> => ({
  unlit: true,
  baseColor: [r, g, b, a],
});

export const textureUse = (image: number, rest: Partial<TextureUse> = {}): TextureUse => ({
  image,
  uvSet: 0,
  wrap: ['repeat', 'repeat'],
  filter: 'nearest',
  ...rest,
});

/** A PNG of exactly these bytes. A canvas would not do: it multiplies colours by alpha. */
export function pngOf(width: number, height: number, texel: (x: number, y: number) => readonly number[]): EncodedImage {
  const rows = new Uint8Array((1 + 4 * width) * height).fill(255);
  for (let y = 0; y < height; y++) {
    rows[y * (1 + 4 * width)] = 0;
    for (let x = 0; x < width; x++) rows.set(texel(x, y), y * (1 + 4 * width) + 1 + 4 * x);
  }
  const word = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
  const chunk = (type: string, data: Iterable<number>): number[] => {
    const body = [...new TextEncoder().encode(type), ...data];
    let crc = ~0;
    for (const byte of body) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return [...word(body.length - 4), ...body, ...word(~crc)];
  };
  const header = chunk('IHDR', [...word(width), ...word(height), 8, 6, 0, 0, 0]);
  const bytes = [137, 80, 78, 71, 13, 10, 26, 10, ...header, ...chunk('IDAT', zlibSync(rows)), ...chunk('IEND', [])];
  return { name: 'test.png', mimeType: 'image/png', bytes: new Uint8Array(bytes) };
}

/** From linear light to a display byte, unrounded. */
export const srgbByte = (light: number): number =>
  255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * Math.min(1, light) ** (1 / 2.4) - 0.055);

export const lightOfByte = (byte: number): number =>
  byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4;

/** Khronos PBR Neutral, then sRGB. */
export function display(light: readonly number[]): number[] {
  const least = Math.min(...light);
  const lowered = light.map((value) => value - (least < 0.08 ? least - 6.25 * least ** 2 : 0.04));
  const peak = Math.max(...lowered);
  if (peak < 0.76) return lowered.map(srgbByte);
  const newPeak = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76);
  const grey = 1 - 1 / (0.15 * (peak - newPeak) + 1);
  return lowered.map((value) => srgbByte(((value * newPeak) / peak) * (1 - grey) + newPeak * grey));
}

export function expectColor(actual: Vec3, expected: readonly number[], tolerance = 1): void {
  const error = Math.max(...actual.map((value, c) => Math.abs(value - expected[c])));
  expect(error, `${actual.join()} against ${expected.join()}`).toBeLessThanOrEqual(tolerance);
}

/** Each shape gets a material of its own. */
export function modelOf(shapes: readonly Shape[], images: readonly EncodedImage[] = []): Model {
  return {
    parts: ONE_PART,
    primitives: shapes.map(
      (each, material) => ({ ...each, material, bounds: bounds.ofPositions(each.positions!) }) as Primitive,
    ),
    placements: shapes.flatMap(({ at = [IDENTITY] }, primitive) =>
      at.map((modelFromPrimitive) => ({ part: 0, primitive, modelFromPrimitive })),
    ),
    materials: shapes.map(({ material }) => ({ ...DEFAULT_MATERIAL, ...material })),
    images,
    splats: [],
    upAxis: '+y',
    warnings: [],
  };
}

/** What the rasteriser drew, sample by sample. */
export class Picture {
  readonly width: number;
  readonly height: number;
  /** For each of a pixel's four samples, its packed colour and the bits of its depth. */
  readonly words: Uint32Array;

  constructor({ width, height }: Camera, samples: ArrayBuffer) {
    this.width = width;
    this.height = height;
    this.words = new Uint32Array(samples);
  }

  /** The mean of the samples, from 0 to 255. */
  color(x: number, y: number): Vec3 {
    const bytes = new Uint8Array(this.words.buffer, 32 * (y * this.width + x), 32);
    const mean = (c: number): number => (bytes[c] + bytes[8 + c] + bytes[16 + c] + bytes[24 + c]) / 4;
    return [mean(0), mean(1), mean(2)];
  }

  depth(x: number, y: number, sample = 0): number {
    return new Float32Array(this.words.buffer, 32 * (y * this.width + x), 8)[2 * sample + 1];
  }

  /** The area, in pixels, that has a depth. */
  coveredPx(): number {
    return this.words.filter((word, i) => i % 2 === 1 && word !== 0).length / 4;
  }
}

const READ_SAMPLES = `
  @group(0) @binding(0) var color: texture_multisampled_2d<f32>;
  @group(0) @binding(1) var depth: texture_depth_multisampled_2d;
  @group(0) @binding(2) var<storage, read_write> samples: array<vec2u>;
  @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(color);
    if (any(id.xy >= size)) { return; }
    for (var i = 0u; i < 4u; i++) {
      samples[4u * (id.y * size.x + id.x) + i] =
        vec2u(pack4x8unorm(textureLoad(color, id.xy, i)), bitcast<u32>(textureLoad(depth, id.xy, i)));
    }
  }`;

/** `panorama` is short for an environment that only lights. */
export type Shot = Partial<Omit<MeshView, 'objects'> & Omit<MeshObject, 'meshes'> & { panorama: Panorama }>;

/** Draws models and reads the result back. */
export class TestStage {
  readonly gpu: Gpu;
  readonly rasteriser: MeshRasteriser;

  constructor(gpu: Gpu) {
    this.gpu = gpu;
    this.rasteriser = new MeshRasteriser(gpu);
  }

  async show(model: Model, shot: Shot = {}): Promise<Picture> {
    const chunks = await MeshChunks.upload(this.gpu, model);
    try {
      return await this.draw([{ meshes: chunks.meshes, worldFromModel: IDENTITY, ...shot }], shot);
    } finally {
      chunks.release();
    }
  }

  async draw(objects: readonly MeshObject[], shot: Shot = {}): Promise<Picture> {
    const environment = shot.panorama && { panorama: shot.panorama, rotationDegrees: 0, intensity: 1, backdrop: false };
    const view: MeshView = { objects, camera: FRONT_CAMERA, background: [0, 0, 0], exposure: 0, environment, ...shot };
    const { width, height } = view.camera;
    const reader = await this.gpu.kernels.compute({ name: 'read samples', code: READ_SAMPLES });
    await this.rasteriser.prepare(view);
    const bytes = await this.gpu.submit('test', (recorder) => {
      const samples = recorder.scratch('samples', 32 * width * height);
      const targets = this.rasteriser.draw(recorder, view);
      recorder.dispatch(reader, { ...targets, samples }, [Math.ceil(width / 8), Math.ceil(height / 8)]);
      return recorder.read(samples, 32 * width * height);
    });
    return new Picture(view.camera, bytes);
  }
}
