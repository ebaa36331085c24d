import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

export type { Panorama };

/** Where the light of a texel comes from. The top row is +Y, and the middle column +X. */
export function panoramaDirection(x: number, y: number, width: number, height: number): Vec3 {
  const longitude = 2 * Math.PI * ((x + 0.5) / width - 0.5);
  const fromZenith = (Math.PI * (y + 0.5)) / height;
  const ring = Math.sin(fromZenith);
  return [ring * Math.cos(longitude), Math.cos(fromZenith), ring * Math.sin(longitude)];
}

export function paintPanorama(width: number, height: number, lightFrom: (direction: Vec3) => Vec3): Panorama {
  const rgb = new Float32Array(3 * width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rgb.set(lightFrom(panoramaDirection(x, y, width, height)), 3 * (y * width + x));
  }
  return { width, height, rgb };
}

/** The next mip level. Rows count by their solid angle, so that a light near a pole keeps its power. */
export function halvedPanorama(source: Panorama): Panorama {
  const [width, height] = [Math.max(1, source.width >> 1), Math.max(1, source.height >> 1)];
  const rgb = new Float32Array(3 * width * height);
  const weights = new Float32Array(width * height);
  for (let y = 0; y < source.height; y++) {
    const weight = Math.sin((Math.PI * (y + 0.5)) / source.height);
    const row = Math.floor((y * height) / source.height) * width;
    for (let x = 0; x < source.width; x++) {
      const texel = row + Math.floor((x * width) / source.width);
      weights[texel] += weight;
      for (let c = 0; c < 3; c++) rgb[3 * texel + c] += weight * source.rgb[3 * (y * source.width + x) + c];
    }
  }
  return { width, height, rgb: rgb.map((sum, i) => sum / weights[Math.floor(i / 3)]) };
}

/** For each polynomial: the square of its spherical harmonic's constant, times its band's share of a cosine lobe. */
const BAND_WEIGHTS = [1 / 4, 1 / 2, 1 / 2, 1 / 2, 15 / 16, 15 / 16, 5 / 64, 15 / 16, 15 / 64].map((w) => w / Math.PI);

/**
 * Irradiance over pi as a quadratic in the normal (Ramamoorthi and Hanrahan): the colours that multiply 1, y, z, x, xy,
 * yz, 3zz - 1, xz and xx - yy.
 */
export function irradianceWeights({ width, height, rgb }: Panorama): number[][] {
  const weights = BAND_WEIGHTS.map(() => [0, 0, 0]);
  for (let row = 0; row < height; row++) {
    const band = Math.cos((Math.PI * row) / height) - Math.cos((Math.PI * (row + 1)) / height);
    const solidAngle = (2 * Math.PI * band) / width;
    for (let column = 0; column < width; column++) {
      const [x, y, z] = panoramaDirection(column, row, width, height);
      [1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y].forEach((term, i) => {
        for (let c = 0; c < 3; c++)
          weights[i][c] += BAND_WEIGHTS[i] * term * solidAngle * rgb[3 * (row * width + column) + c];
      });
    }
  }
  return weights;
}
