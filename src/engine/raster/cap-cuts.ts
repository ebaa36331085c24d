/** Where the section planes cut bodies in view, and the rays that tell which points of a plane are inside. */
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Camera, PixelRect } from '../../geometry/cameras/camera.ts';
import { stackedOverride } from '../../geometry/looks/material-override.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { bodiesOf, type Body } from './cap-bodies.ts';
import { withOverride } from './gpu-materials.ts';
import type { PlacedPiece } from './gpu-meshes.ts';
import { clipFromEye, eyeFromWorld, eyeHeight, type MeshObject, type MeshView } from './mesh-view.ts';
import { passesFor } from './pipelines.ts';

export interface Cut {
  readonly body: Body;
  /** Those of the body that are not hidden. */
  readonly pieces: readonly PlacedPiece[];
  readonly section: number;
  readonly rect: PixelRect;
  /** In sRGB. */
  readonly color: readonly number[];
  /** For `cap_count.wesl`: the rays that start into the side that is cut away, and those into the side that is kept. */
  readonly rays: readonly [readonly Mat4[], readonly Mat4[]];
  /** Whether the triangles of its outside run clockwise. */
  readonly isReversed: boolean;
  /** Of its hatching. Bodies take turns, so that neighbours of one colour stay apart. */
  readonly leansLeft: boolean;
  readonly size: number;
}

/** In eye space. */
interface Plane {
  readonly normal: Vec3;
  readonly eyeHeight: number;
}

/** Of a body's size. A face that lies in the plane is above it, for the rays into the kept side. */
const SLACK = 1e-5;
const CAP_SHADE = 0.55;
/** Beside a texture or vertex colours, the factor is usually white and says nothing of the colour. */
const PAINTED_CAP_SHADE = 0.45;

/** Three directions at right angles, equally steep over the plane, and turned away from any axis that a model is likely to use. */
function tripod(normal: Vec3): Vec3[] {
  const across = vec3.normalize(vec3.cross(normal, Math.abs(normal[0]) < 0.7 ? [1, 0.31, 0.17] : [0.17, 1, 0.31]));
  const along = vec3.cross(normal, across);
  return [0, 1, 2].map((leg) => {
    const turn = (2 * Math.PI * leg) / 3;
    const sideways = vec3.add(vec3.scale(across, Math.cos(turn)), vec3.scale(along, Math.sin(turn)));
    return vec3.add(normal, vec3.scale(sideways, Math.SQRT2));
  });
}

/** Slides points into the plane along a direction that climbs by 1. Clip z becomes `zPerHeight` times their height, less `gap`. */
function clipAlong(
  clip: Mat4,
  { normal, eyeHeight: offset }: Plane,
  direction: Vec3,
  zPerHeight: number,
  gap: number,
): Mat4 {
  const heights = [...normal, offset];
  const slide = mat4.IDENTITY.map((value, i) => (i % 4 === 3 ? value : value - direction[i % 4] * heights[i >> 2]));
  return mat4
    .multiply(clip, slide)
    .map((value, i) => (i % 4 === 2 ? zPerHeight * heights[i >> 2] - (i === 14 ? gap : 0) : value));
}

/** The pixels that a box may cover, and the least clip w in it. Nothing, if it is out of view. */
function coverOf(
  corners: readonly Vec3[],
  clip: Mat4,
  camera: Camera,
  columnsPx: MeshObject['columnsPx'],
): { rect: PixelRect; leastW: number } | undefined {
  const { width, height, near } = camera;
  const ws = corners.map(([x, y, z]) => clip[3] * x + clip[7] * y + clip[11] * z + clip[15]);
  const floor = camera.orthographic ? 0 : near;
  if (Math.max(...ws) <= floor) return undefined;
  const range = (axis: number, halfPx: number, [least, most]: readonly [number, number]): number[] => {
    if (Math.min(...ws) <= floor) return [least, most];
    const places = corners.map(
      (corner, i) => Math.abs(halfPx) + (halfPx * mat4.transformPoint(clip, corner)[axis]) / ws[i],
    );
    return [Math.max(least, Math.floor(Math.min(...places))), Math.min(most, Math.ceil(Math.max(...places)))];
  };
  const [[x, right], [y, bottom]] = [range(0, width / 2, columnsPx ?? [0, width]), range(1, -height / 2, [0, height])];
  if (!(right > x && bottom > y)) return undefined;
  return { rect: { x, y, width: right - x, height: bottom - y }, leastW: Math.max(floor, Math.min(...ws)) };
}

/** Nothing for a body that is see-through. */
function capColor({ shape, material: own, override }: PlacedPiece, object: MeshObject): number[] | undefined {
  const material = withOverride(own, stackedOverride(object.material, override));
  if (!passesFor(shape, material, false, 'capped').solid) return undefined;
  const shade = material.textures.baseColor || shape.colors ? PAINTED_CAP_SHADE : CAP_SHADE;
  return material.source.baseColor.slice(0, 3).map((value) => srgbFromLinear(shade * value));
}

/** The largest come first, so that a body inside another shows. Planes that face away are hidden by what they keep. */
export function cutsInView({ objects, sections = [], camera }: MeshView): Cut[] {
  const clip = clipFromEye(camera);
  const planes = sections
    .map((section, index) => ({
      ...section,
      index,
      eyeHeight: eyeHeight(camera, section),
      backwards: vec3.scale(section.normal, -1),
    }))
    .filter((plane) => plane.capped)
    .filter((plane) =>
      camera.orthographic ? vec3.dot(plane.normal, mat4.column(camera.worldFromView, 2)) < 0 : plane.eyeHeight > 0,
    );
  if (planes.length === 0) return [];
  const cuts: Cut[] = [];
  let leansLeft = false;
  for (const object of objects) {
    const eyeFromModel = mat4.multiply(eyeFromWorld(camera), object.worldFromModel);
    const { hidden } = object.meshes;
    for (const body of bodiesOf(object.meshes)) {
      leansLeft = !leansLeft;
      const eyeFromPrimitive = mat4.multiply(eyeFromModel, body.modelFromPrimitive);
      for (const plane of planes) {
        const highest = plane.eyeHeight + bounds.reachAlong(body.bounds, eyeFromPrimitive, plane.normal);
        const lowest = plane.eyeHeight - bounds.reachAlong(body.bounds, eyeFromPrimitive, plane.backwards);
        if (!(lowest < 0 && highest > 0)) continue;
        const pieces = body.pieces.filter(({ part }) => !hidden?.[part]);
        const corners = bounds.corners(body.bounds).map((corner) => mat4.transformPoint(eyeFromPrimitive, corner));
        const cover = pieces.length > 0 ? coverOf(corners, clip, camera, object.columnsPx) : undefined;
        const color = cover && capColor(pieces[0], object);
        if (!cover || !color) continue;
        // Small enough that no z exceeds its w, which would clip it.
        const zPerHeight = cover.leastW / (2 * (highest - lowest));
        const raysInto = (side: number, directions: readonly Vec3[]): Mat4[] =>
          directions.map((direction) =>
            mat4.multiply(
              clipAlong(clip, plane, direction, side * zPerHeight, -side * SLACK * cover.leastW),
              eyeFromPrimitive,
            ),
          );
        const directions = body.isClosed ? [plane.normal] : tripod(plane.normal);
        cuts.push({
          body,
          pieces,
          section: plane.index,
          rect: cover.rect,
          color,
          rays: [body.isClosed ? [] : raysInto(1, directions), raysInto(-1, directions)],
          isReversed: mat4.determinant(eyeFromPrimitive) < 0 !== body.isInsideOut,
          leansLeft,
          size: vec3.distance(corners[0], corners[7]),
        });
      }
    }
  }
  return cuts.sort((a, b) => b.size - a.size);
}
