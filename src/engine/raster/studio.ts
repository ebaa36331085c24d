import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { paintPanorama, type Panorama } from './panorama.ts';

interface Softbox {
  /** In degrees from +Z, the front of a model, towards +X. */
  readonly azimuth: number;
  readonly elevation: number;
  /** Half its width and height, at a distance of 1. */
  readonly halfSize: readonly [number, number];
  readonly radiance: Vec3;
}

/**
 * A key light for the front and a weaker one for the back, each with a fill opposite. Their strengths and heights all
 * differ, so that no two faces of a box are equally bright and every view has a light side and a dark one.
 */
const SOFTBOXES: readonly Softbox[] = [
  { azimuth: -36, elevation: 42, halfSize: [0.34, 0.26], radiance: [8.6, 8.4, 8.1] },
  { azimuth: 75, elevation: 8, halfSize: [0.16, 0.42], radiance: [2.4, 2.55, 2.8] },
  { azimuth: 158, elevation: 32, halfSize: [0.3, 0.22], radiance: [4.4, 4.5, 4.8] },
  { azimuth: -105, elevation: 4, halfSize: [0.09, 0.45], radiance: [3, 3, 3] },
  { azimuth: 20, elevation: -62, halfSize: [0.5, 0.5], radiance: [1.05, 1.02, 1] },
];

const [FLOOR, HORIZON, CEILING] = [0.15, 0.3, 0.18];
/** The share of a softbox's half size over which its edge fades. */
const FEATHER = 0.2;

function smoothstep(from: number, to: number, value: number): number {
  const t = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

let studio: Panorama | undefined;

/** A grey photo studio. A matt surface that faces its key light shows about its own colour. */
export function studioPanorama(): Panorama {
  return (studio ??= paintStudio());
}

function paintStudio(): Panorama {
  const lights = SOFTBOXES.map(({ azimuth, elevation, halfSize, radiance }) => {
    const [around, above] = [(azimuth * Math.PI) / 180, (elevation * Math.PI) / 180];
    const towards: Vec3 = [Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above)];
    const right: Vec3 = [Math.cos(around), 0, -Math.sin(around)];
    return { towards, right, up: vec3.cross(towards, right), halfSize, radiance };
  });
  return paintPanorama(256, 128, (direction) => {
    const height = direction[1];
    const room =
      FLOOR + (HORIZON - FLOOR) * smoothstep(-0.12, 0.04, height) + (CEILING - HORIZON) * Math.max(0, height);
    let light: Vec3 = [room, room, room];
    for (const { towards, right, up, halfSize, radiance } of lights) {
      const depth = vec3.dot(direction, towards);
      if (depth < 0.5) continue;
      const inside = (axis: Vec3, half: number): number =>
        smoothstep(1 + FEATHER, 1 - FEATHER, Math.abs(vec3.dot(direction, axis)) / (depth * half));
      light = vec3.add(light, vec3.scale(radiance, inside(right, halfSize[0]) * inside(up, halfSize[1])));
    }
    return light;
  });
}
