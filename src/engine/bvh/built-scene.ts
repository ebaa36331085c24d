import type { Quality } from '../../geometry/rays/bvh-quality.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Page } from './page.ts';
import type { Placements } from './placements.ts';
import type { TopLevel } from './top-level.ts';

/** Both levels of a scene that has something to hit. */
export interface BuiltScene {
  readonly quality: Quality;
  readonly placements: Placements;
  readonly pages: readonly Page[];
  readonly top: TopLevel;
}

/** What specialises a kernel that imports the queries of `shaders/bvh` to a scene. */
export interface QueryVariant {
  readonly conditions: Readonly<Record<string, boolean>>;
  readonly constants: Readonly<Record<string, string>>;
}

/** All that another engine's kernel needs to search a scene. It holds until the next update. */
export interface BvhView extends QueryVariant {
  /** Scene space is world space less this. */
  readonly origin: Vec3;
  /** The same for two views that can share a kernel. */
  readonly key: string;
  readonly bindings: Bindings;
}

/** Sizes go in steps, to keep variants few. */
const STACK_STEP = 16;

interface TreeSummary {
  readonly depth: number;
  readonly kinds: ReadonlySet<string>;
  readonly deforms: boolean;
}

const summaries = new WeakMap<readonly Page[], TreeSummary>();

/** Remembered, since every query asks, and a scene may have a tree for each of many thousand parts. */
function summaryOf(pages: readonly Page[]): TreeSummary {
  if (!summaries.has(pages)) {
    const trees = pages.flatMap((page) => page.trees);
    summaries.set(pages, {
      depth: trees.reduce((most, tree) => Math.max(most, tree.depth), 0),
      kinds: new Set(trees.map((tree) => tree.geometry.kind)),
      deforms: trees.some((tree) => tree.steps > 1),
    });
  }
  return summaries.get(pages)!;
}

export const depthOf = ({ top, pages }: BuiltScene): number => top.size.depth + summaryOf(pages).depth;

export function variantFor(scene: BuiltScene): QueryVariant {
  const { kinds, deforms } = summaryOf(scene.pages);
  return {
    conditions: {
      BVH_TRIANGLES: kinds.has('triangles'),
      BVH_CURVES: kinds.has('lines'),
      BVH_POINTS: kinds.has('points'),
      BVH_SPLATS: kinds.has('splats'),
      BVH_DEFORMING: deforms,
      BVH_MOVING: scene.placements.moves,
      BVH_PAGES: scene.pages.length > 1,
    },
    // A walk holds an entry for each node above it, and two for the instance that it is in.
    constants: { BVH_STACK_SIZE: `${STACK_STEP * Math.ceil((depthOf(scene) + 1) / STACK_STEP)}u` },
  };
}

/** The bindings of `shaders/bvh/scene.wesl`, for each page. */
export function sceneBindings({ top, pages }: BuiltScene): Bindings[] {
  return pages.map(({ nodes, elements }, bvhPage) => ({
    bvhTop: top.records,
    bvhNodes: nodes,
    bvhElements: elements,
    bvhPage,
  }));
}
