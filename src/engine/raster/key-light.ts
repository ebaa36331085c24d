import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { panoramaDirection, type Panorama } from './panorama.ts';

/** The brightest light above a panorama's horizon, as a disc. It is the only part of the panorama with a shadow map. */
export interface KeyLight {
  readonly towards: Vec3;
  /** On a surface that faces it. It is 0 under an even sky. */
  readonly irradiance: number;
  /** The tangent of its angular radius. */
  readonly spread: number;
}

/** Light within 30 degrees of its middle counts as part of it. */
const CONE_COSINE = Math.cos(Math.PI / 6);
const CENTRING_ROUNDS = 3;

/** The panorama should be small: 64 texels around are enough. */
export function keyLightOf({ width, height, rgb }: Panorama): KeyLight {
  const sky = Array.from({ length: width * Math.ceil(height / 2) }, (_, texel) => {
    const direction = panoramaDirection(texel % width, Math.floor(texel / width), width, height);
    const solidAngle = (2 * Math.PI ** 2 * Math.hypot(direction[0], direction[2])) / (width * height);
    return { direction, solidAngle, radiance: vec3.dot(vec3.at(rgb, texel), [1 / 3, 1 / 3, 1 / 3]) };
  });
  const usual = sky.map(({ radiance }) => radiance).sort((a, b) => a - b)[sky.length >> 1];
  let towards = sky.reduce((best, texel) => (texel.radiance > best.radiance ? texel : best)).direction;
  let [power, sum] = [0, towards];
  for (let round = 0; round < CENTRING_ROUNDS; round++) {
    [power, sum] = [0, [0, 0, 0]];
    for (const { direction, solidAngle, radiance } of sky) {
      if (vec3.dot(direction, towards) < CONE_COSINE) continue;
      const excess = Math.max(0, radiance - usual) * solidAngle;
      [power, sum] = [power + excess, vec3.add(sum, vec3.scale(direction, excess))];
    }
    if (!(power > 0)) return { towards: [0, 1, 0], irradiance: 0, spread: 0 };
    towards = vec3.normalize(sum);
  }
  // Over an even disc, the mean cosine from the middle lies halfway between 1 and that of the rim.
  const rimCosine = Math.min(1, (2 * vec3.length(sum)) / power - 1);
  return { towards, irradiance: vec3.length(sum), spread: Math.tan(Math.acos(rimCosine)) };
}

/** The light of a panorama that is turned about +Y and dimmed. */
export function placedKeyLight(key: KeyLight, rotationDegrees = 0, intensity = 1): KeyLight {
  const [[x, y, z], turn] = [key.towards, (rotationDegrees * Math.PI) / 180];
  const [cosine, sine] = [Math.cos(turn), Math.sin(turn)];
  return { ...key, towards: [cosine * x + sine * z, y, cosine * z - sine * x], irradiance: intensity * key.irradiance };
}
