import type { Mat4 } from '../../geometry/mat4.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import type { Page } from './bottom-levels.ts';
import type { Placements, TopLeaf, TopLevel } from './top-level.ts';

export interface BvhInstance {
  /** Instances with the very same object here share a bottom level. Its buffers' contents must not change. */
  readonly geometry: GeometryBuffers;
  readonly worldFromGeometry: Mat4;
  /** The caller's own number, handed back with each hit. */
  readonly object: number;
}

/** Both levels of a scene that has something to hit. */
export interface BuiltScene {
  readonly instances: readonly BvhInstance[];
  readonly placements: Placements;
  readonly pages: readonly Page[];
  readonly top: TopLevel;
}

/** The trees of every instance that has a placement. */
export function topLeaves(
  instances: readonly BvhInstance[],
  placements: Placements,
  pages: readonly Page[],
): TopLeaf[] {
  const treesOf = new Map<GeometryBuffers, Omit<TopLeaf, 'instance'>[]>();
  pages.forEach(({ trees }, page) => {
    for (const tree of trees) treesOf.set(tree.geometry, [...(treesOf.get(tree.geometry) ?? []), { page, tree }]);
  });
  return instances.flatMap(({ geometry }, instance) =>
    placements[instance] ? treesOf.get(geometry)!.map((leaf) => ({ ...leaf, instance })) : [],
  );
}

export function bottomDepth(pages: readonly Page[]): number {
  return pages.flatMap((page) => page.trees).reduce((deepest, tree) => Math.max(deepest, tree.depth), 0);
}

/** The bindings of `shaders/bvh/scene.wesl`, for each page. */
export function sceneBindings({ top, pages }: BuiltScene): Bindings[] {
  return pages.map(({ nodes, elements }, boundPage) => ({
    topNodes: top.nodes,
    instances: top.instances,
    bottomNodes: nodes,
    elements,
    boundPage,
  }));
}
