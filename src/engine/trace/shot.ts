import * as bounds from '../../geometry/maths/bounds.ts';
import { lensOf, rayThrough, wholePicture, windowOf, type Camera } from '../../geometry/cameras/camera.ts';
import type { Light } from '../../geometry/looks/light.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Surroundings } from '../../geometry/looks/panorama.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SceneBvh } from '../bvh/scene-bvh.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { studioPanorama } from '../raster/studio.ts';
import type { TraceRequest } from './request.ts';
import type { Sky } from './sky.ts';
import type { SceneTables } from './traced-scene.ts';

/** In units of what the picture shows as white. More, from deep in a path, would stay as a lone bright pixel. */
const INDIRECT_LIMIT = 32;
/** The limit follows the exposure in steps of this many stops, so that a small change keeps the samples. */
const LIMIT_STOPS = 6;
/** The ground lies this share of the scene's size below it, clear of a flat base. */
const GROUND_GAP = 1e-4;
/** No ray starts above a ground at this height, so none sees it. */
const NO_GROUND = 3e38;

/** The conditions and the uniforms of `shaders/trace/paths.wesl` that do not come from the objects. */
export interface Shot {
  readonly conditions: Readonly<Record<string, boolean>>;
  readonly uniforms: Readonly<Record<string, StructFields>>;
}

export const surroundingsOf = ({ settings }: TraceRequest): Surroundings =>
  settings.environment ?? { panorama: studioPanorama(), rotationDegrees: 0, intensity: 1, backdrop: false };

function lightRow(
  { kind, position, direction, color, intensity, coneDegrees, coneSoftness }: Light,
  origin: Vec3,
): StructFields {
  const [outer, inner] = [1, 1 - coneSoftness].map((share) => Math.cos((share * coneDegrees * Math.PI) / 360));
  const coneScale = kind === 'spot' ? 1 / Math.max(1e-5, inner - outer) : 0;
  return {
    position: vec3.subtract(position, origin),
    direction,
    intensity: vec3.scale(color, intensity),
    isSun: kind === 'sun',
    coneScale,
    coneOffset: kind === 'spot' ? -outer * coneScale : 1,
  };
}

/** The view depth of what lies in the middle of the whole picture, or else of the middle of the surfaces. */
export async function depthInMiddle(bvh: SceneBvh, camera: Camera, box: bounds.Bounds): Promise<number> {
  const { x, y, width, height } = wholePicture(camera);
  const hit = await bvh.pick(rayThrough(camera, x + width / 2, y + height / 2), { tMin: camera.near });
  const depth = hit?.t ?? mat4.transformPoint(mat4.invert(camera.worldFromView), bounds.center(box))[2];
  return depth > camera.near ? depth : 0;
}

/** `origin` is that of the BVH's scene space. A `focusDepth` of 0 leaves all sharp. */
export function shotOf(request: TraceRequest, tables: SceneTables, sky: Sky, origin: Vec3, focusDepth: number): Shot {
  const { camera, settings, trace, transparent } = request;
  const { rotationDegrees, intensity, backdrop } = surroundingsOf(request);
  const { SURFACES, SPLATS, UNLIT } = tables.conditions;
  const lights = settings.lights.filter((light) => light.intensity * Math.max(...light.color) > 0);
  const kinds = [sky.scale * intensity > 0, lights.length > 0, tables.emitterCount > 0].map(Number);
  const [skyChance, punctualChance, emissiveChance] = kinds.map((kind) => kind / (kinds[0] + kinds[1] + kinds[2] || 1));
  const ground = trace.ground && !bounds.isEmpty(tables.bounds);
  const whole = wholePicture(camera);
  return {
    conditions: {
      PUNCTUAL_LIGHTS: SURFACES && lights.length > 0,
      SECTIONS: settings.sections.length > 0,
      SPARED_SPLATS: SPLATS && settings.sections.some(({ sparesSplats }) => sparesSplats),
      GROUND: ground,
      CATCHERS: ground || (SURFACES && SPLATS),
    },
    uniforms: {
      sky: { scale: sky.scale * intensity, turn: rotationDegrees / 360 },
      sceneLights: {
        skyChance,
        punctualChance,
        emissiveChance,
        punctualCount: lights.length,
        emitterCount: tables.emitterCount,
      },
      punctualLights: { list: lights.map((light) => lightRow(light, origin)) },
      tracedShot: {
        sceneFromView: mat4.multiply(mat4.translation(vec3.scale(origin, -1)), camera.worldFromView),
        sections: settings.sections.map(({ point, normal, capped, sparesSplats = false }) => ({
          normal,
          offset: vec3.dot(normal, vec3.subtract(point, origin)),
          capped,
          sparesSplats,
        })),
        sectionCount: settings.sections.length,
        lens: lensOf(windowOf(camera, whole)),
        firstPx: [-whole.x, -whole.y],
        lensRadius: trace.aperture * focusDepth,
        focusDepth: focusDepth || 1,
        bounces: trace.bounces,
        groundHeight: ground
          ? tables.bounds.min[1] - GROUND_GAP * bounds.longestSide(tables.bounds) - origin[1]
          : NO_GROUND,
        backdrop: backdrop && !transparent,
        maxShDegree: settings.maxShDegree,
        unlitExposure: UNLIT ? 2 ** settings.exposure : 1,
        indirectLimit: INDIRECT_LIMIT / 2 ** (LIMIT_STOPS * Math.round(settings.exposure / LIMIT_STOPS)),
      },
    },
  };
}
