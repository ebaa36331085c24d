import { InvalidSizeError } from './errors.ts';

export interface TextureShape {
  readonly width: number;
  readonly height: number;
  readonly format: GPUTextureFormat;
  readonly layers?: number;
  readonly mipLevelCount?: number;
  readonly sampleCount?: number;
}

/** For the uncompressed formats: "rgba16float" has four channels of 16 bits. The packed and depth ones take a word. */
export function bytesPerTexel(format: GPUTextureFormat): number {
  const match = /^(r|rg|rgba|bgra)(8|16|32)/.exec(format);
  return match ? (match[1].length * Number(match[2])) / 8 : 4;
}

/** The bytes that a texture holds, once its sides are known to be ones the device accepts. */
export function checkedTextureBytes(label: string, shape: TextureShape, limits: GPUSupportedLimits): number {
  const { width, height, format, layers = 1, mipLevelCount = 1, sampleCount = 1 } = shape;
  if (![width, height, layers].every((side) => Number.isInteger(side) && side > 0)) {
    throw new InvalidSizeError(`"${label}" cannot be ${width} x ${height} pixels`);
  }
  if (Math.max(width, height) > limits.maxTextureDimension2D) {
    throw new InvalidSizeError(
      `"${label}" is ${width} x ${height} pixels, and this GPU's maxTextureDimension2D is ${limits.maxTextureDimension2D}`,
    );
  }
  let texels = 0;
  for (let level = 0; level < mipLevelCount; level++)
    texels += Math.max(1, width >> level) * Math.max(1, height >> level);
  return texels * layers * sampleCount * bytesPerTexel(format);
}
