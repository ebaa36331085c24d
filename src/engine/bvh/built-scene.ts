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

/** What tells apart the scenes that need kernels of their own. By default, a shallow one of rigid triangles. */
interface SceneTraits {
  readonly kinds?: ReadonlySet<string>;
  readonly deforms?: boolean;
  readonly moves?: boolean;
  readonly pages?: number;
  readonly depth?: number;
}

export function variantOf(traits: SceneTraits): QueryVariant {
  const { kinds = new Set(['triangles']), deforms = false, moves = false, pages = 1, depth = 0 } = traits;
  return {
    conditions: {
      BVH_TRIANGLES: kinds.has('triangles'),
      BVH_CURVES: kinds.has('lines'),
      BVH_POINTS: kinds.has('points'),
      BVH_SPLATS: kinds.has('splats'),
      BVH_DEFORMING: deforms,
      BVH_MOVING: moves,
      BVH_PAGES: pages > 1,
    },
    // A walk holds an entry for each node above it, and two for the instance that it is in.
    constants: { BVH_STACK_SIZE: `${STACK_STEP * Math.ceil((depth + 1) / STACK_STEP)}u` },
  };
}

export function variantFor(scene: BuiltScene): QueryVariant {
  const { kinds, deforms } = summaryOf(scene.pages);
  return variantOf({ kinds, deforms, moves: scene.placements.moves, pages: scene.pages.length, depth: depthOf(scene) });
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
