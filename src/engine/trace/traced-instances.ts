import { longestSide } from '../../geometry/maths/bounds.ts';
import { stackedOverride } from '../../geometry/looks/material-override.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { splatGeometries, withRadius, type BvhGeometry } from '../bvh/geometry.ts';
import { rayMask } from '../bvh/instance.ts';
import { splatObjectsOf, type FrameObject } from '../frame/request.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import type { GpuMaterial } from '../raster/gpu-materials.ts';
import type { Piece } from '../raster/packs.ts';
import { pointRadius } from '../../geometry/points/point-radius.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';

interface Placed {
  readonly geometry: BvhGeometry;
  /** The geometry's, when this was listed. */
  readonly revision?: number;
  readonly worldFromGeometry: Mat4;
  readonly motion?: readonly Mat4[];
  /** Index into the request's objects. */
  readonly object: number;
  readonly rays: number;
}

export interface MeshInstance extends Placed {
  readonly buffers: GeometryBuffers;
  readonly material: GpuMaterial;
  /** Its object's and its part's together. */
  readonly override: FrameObject['material'];
}

export interface SplatInstance extends Placed {
  readonly splats: GpuSplats;
  readonly page: GpuSplatPage;
}

export interface TracedInstances {
  readonly meshes: readonly MeshInstance[];
  readonly splats: readonly SplatInstance[];
}

/** The radius of a line that has none, as a share of its primitive's longest side. */
const LINE_RADIUS = 1e-3;
/** The most that a point's radius may be, as such a share. */
const LARGEST_POINT = 1e-2;

const pointRadii = new WeakMap<Primitive, number>();

/** Points without a size become spheres that about close up, and such lines thin tubes. */
function withThickness({ geometry, shape }: Piece): BvhGeometry {
  if (geometry.kind === 'triangles' || geometry.radii) return geometry;
  const side = longestSide(shape.bounds) || 1;
  if (geometry.kind === 'lines') return withRadius(geometry, LINE_RADIUS * side);
  if (!pointRadii.has(shape))
    pointRadii.set(shape, Math.min(LARGEST_POINT * side, shape.pointRadius ?? pointRadius([shape])));
  return withRadius(geometry, pointRadii.get(shape)!);
}

/** Every placement of a primitive and every page of splats that is shown, in world space. */
export function tracedInstances(objects: readonly FrameObject[]): TracedInstances {
  const meshes = objects.flatMap(({ model, worldFromModel, material: override, rays }, object) => {
    const mask = rayMask(rays);
    return model.meshes.shown.map((placed): MeshInstance => ({
      geometry: withThickness(placed),
      buffers: placed.geometry,
      revision: placed.geometry.revision,
      worldFromGeometry: mat4.multiply(worldFromModel, placed.modelFromPrimitive),
      motion: placed.motion?.map((step) => mat4.multiply(worldFromModel, step)),
      object,
      rays: mask,
      material: placed.material,
      override: stackedOverride(override, placed.override),
    }));
  });
  const splats = splatObjectsOf(objects).flatMap(({ splats: set, worldFromModel, object }) =>
    splatGeometries(set).map((geometry, index): SplatInstance => ({
      geometry,
      worldFromGeometry: mat4.multiply(worldFromModel, mat4.translation(set.origin)),
      object,
      rays: rayMask(objects[object].rays),
      splats: set,
      page: set.pages[index],
    })),
  );
  return { meshes, splats };
}

/** While these stay the same, so do an object's instances, and a move of the camera need not list thousands of them. */
export function sourcesOf({ model, worldFromModel, material, rays }: FrameObject): unknown[] {
  return [model, model.meshes, material, rayMask(rays), ...worldFromModel];
}

export const sameItems = <Item>(
  a: readonly Item[],
  b: readonly Item[],
  same: (one: Item, other: Item) => boolean = Object.is,
): boolean => a.length === b.length && a.every((item, index) => same(item, b[index]));

const samePlacing = (a: Placed, b: Placed): boolean =>
  a.geometry === b.geometry &&
  a.revision === b.revision &&
  a.object === b.object &&
  a.rays === b.rays &&
  sameItems(a.worldFromGeometry, b.worldFromGeometry) &&
  sameItems(a.motion?.flat() ?? [], b.motion?.flat() ?? []);

const sameMesh = (a: MeshInstance, b: MeshInstance): boolean =>
  samePlacing(a, b) &&
  a.material === b.material &&
  (a.override === b.override || JSON.stringify(a.override) === JSON.stringify(b.override));

export const sameInstances = (a: TracedInstances, b: TracedInstances): boolean =>
  sameItems(a.meshes, b.meshes, sameMesh) && sameItems(a.splats, b.splats, samePlacing);
