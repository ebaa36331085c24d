import { clipFromView, lensOf, type Camera } from '../../geometry/cameras/camera.ts';
import type { Light } from '../../geometry/looks/light.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import { MESH_VIEWS, type Finish, type MeshViewMode } from '../../geometry/looks/mesh-display.ts';
import type { Surroundings } from '../../geometry/looks/panorama.ts';
import type { SectionPlane } from '../../geometry/meshes/section.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { PointLook } from '../../geometry/points/point-look.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GpuMeshes } from './gpu-meshes.ts';

export interface MeshObject {
  readonly meshes: GpuMeshes;
  readonly worldFromModel: Mat4;
  readonly material?: MaterialOverride;
  readonly wireframe?: boolean;
  readonly points?: PointLook;
  /** These parts and their descendants are tinted. Give the same array for as long as they stay the same. */
  readonly highlighted?: readonly PartId[];
  /** It is drawn only from the first of these columns up to the second: whole numbers within the picture. */
  readonly columnsPx?: readonly [number, number];
  readonly rays?: { readonly shadow?: boolean };
  /** Where the ground lies under it. By default at its lowest point. */
  readonly groundHeight?: number;
}

/** All that decides which pipelines a picture needs. */
export interface MeshScene {
  readonly objects: readonly MeshObject[];
  readonly sections?: readonly SectionPlane[];
  /** By default the studio. Its panorama is filtered again whenever it is another object than in the last draw. */
  readonly environment?: Surroundings;
  /** Keeps what is see-through out of the picture, in layers for the splats to be blended between. */
  readonly layered?: boolean;
  readonly lights?: readonly Light[];
  readonly meshView?: MeshViewMode;
  readonly finish?: Finish;
}

export interface MeshView extends MeshScene {
  readonly camera: Camera;
  /** In display space, from 0 to 1. */
  readonly background: Vec3;
  /** In stops. */
  readonly exposure: number;
}

/** Eye space has the world's axes, with the camera at the origin. */
const inEye = ({ worldFromView }: Camera, point: Vec3): Vec3 => vec3.subtract(point, mat4.column(worldFromView, 3));

export const eyeFromWorld = (camera: Camera): Mat4 => mat4.translation(inEye(camera, [0, 0, 0]));

export function clipFromEye(camera: Camera): Mat4 {
  return mat4.multiply(clipFromView(camera), mat4.invert([...camera.worldFromView.slice(0, 12), 0, 0, 0, 1]));
}

/** The height of the camera over a plane. */
export const eyeHeight = (camera: Camera, { point, normal }: SectionPlane): number =>
  -vec3.dot(normal, inEye(camera, point));

/** `View` in `shaders/raster/view.wesl`. */
export function viewUniform({
  camera,
  exposure,
  environment,
  sections = [],
  lights = [],
  meshView = 'lit',
}: MeshView): StructFields {
  const turn = ((environment?.rotationDegrees ?? 0) * Math.PI) / 180;
  const eye = mat4.column(camera.worldFromView, 3);
  return {
    eyeRounded: eye,
    eyeRest: eye.map((value) => value - Math.fround(value)),
    clipFromEye: clipFromEye(camera),
    eyeFromView: [0, 1, 2].flatMap((axis) => mat4.column(camera.worldFromView, axis)),
    sections: sections.map((section) => [...section.normal, eyeHeight(camera, section)]),
    lens: lensOf(camera),
    sizePx: [camera.width, camera.height],
    panoramaTurn: [Math.cos(turn), Math.sin(turn)],
    panoramaIntensity: environment?.intensity ?? 1,
    sectionCount: sections.length,
    lightCount: lights.length,
    exposure: 2 ** exposure,
    meshView: MESH_VIEWS.indexOf(meshView),
  };
}

/** `Light` in `shaders/raster/punctual.wesl`. */
export function lightRow(light: Light, camera: Camera, maps = { firstMap: 0, mapCount: 0 }): StructFields {
  const edge = (light.coneDegrees * Math.PI) / 360;
  const coneScale = 1 / Math.max(1e-4, Math.cos(edge * (1 - light.coneSoftness)) - Math.cos(edge));
  return {
    ...maps,
    inEye: inEye(camera, light.position),
    isSun: light.kind === 'sun',
    direction: light.direction,
    power: vec3.scale(light.color, light.intensity),
    ...(light.kind === 'spot'
      ? { coneScale, coneOffset: -coneScale * Math.cos(edge) }
      : { coneScale: 0, coneOffset: 1 }),
  };
}
