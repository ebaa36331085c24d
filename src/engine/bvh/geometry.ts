import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';

export interface ShapeGeometry extends GeometryBuffers {
  /** Of segments and points that have no `radii`. By default 0, which only a pointer's cone can hit. */
  readonly radius?: number;
}

export interface SplatGeometry {
  readonly kind: 'splats';
  readonly page: GpuSplatPage;
  readonly elementCount: number;
  readonly bounds: Bounds;
  readonly steps?: undefined;
  readonly revision?: undefined;
}

/** What an instance places. Its buffers' contents may change only together with its `revision`. */
export type BvhGeometry = ShapeGeometry | SplatGeometry;

/** Rigid shapes of one kind that stand in the same place. See `join.ts`. */
export interface JoinedGeometry {
  readonly kind: ShapeGeometry['kind'];
  readonly members: readonly ShapeGeometry[];
  /** How far each member's instance comes after the first's in the list. */
  readonly offsets: readonly number[];
  readonly elementCount: number;
  readonly bounds: Bounds;
  readonly steps?: undefined;
  readonly revision?: undefined;
}

/** What a bottom level is built over. */
export type TreeGeometry = BvhGeometry | JoinedGeometry;

/** In the order of their numbers in `shaders/bvh/element.wesl`. */
export const KINDS: readonly BvhGeometry['kind'][] = ['triangles', 'lines', 'points', 'splats'];

/** As many as an instance's flags have room for. */
export const MAX_STEPS = 127;

export const stepsOf = (geometry: TreeGeometry): number => geometry.steps ?? 1;

export function buffersOf(geometry: TreeGeometry): BufferHandle[] {
  if ('members' in geometry) return geometry.members.flatMap(buffersOf);
  if (geometry.kind === 'splats') return [geometry.page.storedCenters, geometry.page.storedShapes];
  return [geometry.positions, geometry.indices, ...(geometry.radii ? [geometry.radii] : [])];
}

const ofPages = new WeakMap<GpuSplatPage, SplatGeometry>();

/** One for each page, and always the same objects. They are relative to the splats' `origin`. */
export function splatGeometries({ pages, coreBounds, origin }: GpuSplats): SplatGeometry[] {
  const stored = ([x, y, z]: Bounds['min']): Bounds['min'] => [x - origin[0], y - origin[1], z - origin[2]];
  const bounds = { min: stored(coreBounds.min), max: stored(coreBounds.max) };
  return pages.map((page) => {
    if (!ofPages.has(page)) ofPages.set(page, { kind: 'splats', page, elementCount: page.count, bounds });
    return ofPages.get(page)!;
  });
}

const sized = new WeakMap<GeometryBuffers, Map<number, ShapeGeometry>>();

/** Gives a size to segments or points that have none. The result follows the original's pose, and is always the same object. */
export function withRadius(geometry: GeometryBuffers, radius: number): ShapeGeometry {
  if (geometry.kind === 'triangles' || geometry.radii) return geometry;
  const known = sized.get(geometry) ?? new Map<number, ShapeGeometry>();
  sized.set(geometry, known);
  if (!known.has(radius)) known.set(radius, Object.create(geometry, { radius: { value: radius } }) as ShapeGeometry);
  return known.get(radius)!;
}
