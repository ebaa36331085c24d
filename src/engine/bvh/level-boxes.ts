import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BuiltScene } from './built-scene.ts';
import { NodeList, RECORD_BYTES } from './node-list.ts';
import type { BottomTree, Page } from './page.ts';
import type { Member } from './top-level.ts';

export interface LevelRequest {
  /** 0 is the root. */
  readonly level: number;
  /** Only the branches that lead to this object, from the lowest node that holds all of it. */
  readonly object?: number;
  /** By default 20,000. */
  readonly maxBoxes?: number;
}

export interface LevelBoxes {
  /** x, y, z of both ends of each box's twelve edges, in world space minus `origin`. */
  readonly lines: Float32Array<ArrayBuffer>;
  readonly origin: vec3.Vec3;
  /** How many boxes `lines` holds. */
  readonly boxes: number;
  /** How many the level has. */
  readonly total: number;
  /** The level has more than `maxBoxes`, and `lines` holds an even sample of them. */
  readonly capped: boolean;
  /** How many levels have boxes. */
  readonly levels: number;
}

export const NO_BOXES: LevelBoxes = {
  lines: new Float32Array(),
  origin: [0, 0, 0],
  boxes: 0,
  total: 0,
  capped: false,
  levels: 0,
};

/** Nodes of one tree, under one transform. */
interface Group {
  readonly list: NodeList;
  readonly nodes: readonly number[];
  readonly worldFromTree: mat4.Mat4;
}

/** Pairs of corners that differ along one axis. A corner's bits say whether it is high in x, y and z. */
const EDGE_ENDS = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** Stepping through the levels reads a page once, unless it is refitted or the browser wants the memory back. */
const pageCopies = new WeakMap<Page, { readonly poses: string; readonly list: WeakRef<NodeList> }>();

async function nodesOf(gpu: Gpu, page: Page): Promise<NodeList> {
  const poses = page.trees.map((tree) => tree.pose.revision).join();
  const copy = pageCopies.get(page);
  const list = (copy?.poses === poses && copy.list.deref()) || (await NodeList.read(gpu, page.nodes));
  pageCopies.set(page, { poses, list: new WeakRef(list) });
  return list;
}

export async function levelBoxes(
  gpu: Gpu,
  { top, pages, placements }: BuiltScene,
  { level, object, maxBoxes = 20_000 }: LevelRequest,
): Promise<LevelBoxes> {
  const topList = await NodeList.read(gpu, top.records, RECORD_BYTES * top.size.nodeCount);
  const byLeaf = [...top.members];
  new Uint32Array(await gpu.read(top.leafOrder)).forEach((leaf, i) => (byLeaf[leaf] = top.members[i]));
  const memberAt = (record: number): Member => byLeaf[record - top.firstPlaced];
  const isShown = (record: number): boolean =>
    !placements.isHidden(memberAt(record).instance) &&
    (object === undefined || placements.objectOf(memberAt(record).instance) === object);
  const topLevels = listTopLevels(topList, top.firstPlaced, isShown);
  const topNodes = (topLevels.at(level) ?? []).filter((record) => record < top.firstPlaced);
  const groups: Group[] = [{ list: topList, nodes: topNodes, worldFromTree: mat4.translation(top.origin) }];

  // A leaf of the top level is shown as the root of its bottom level.
  let levels = 0;
  const lists: NodeList[] = [];
  const found = new Map<BottomTree, number[][]>();
  for (const [leafLevel, records] of topLevels.entries()) {
    for (const record of records) {
      if (record < top.firstPlaced) continue;
      const { instance, page, tree } = memberAt(record);
      const depth = level - leafLevel;
      levels = Math.max(levels, leafLevel + tree.depth);
      if (depth < 0 || depth >= tree.depth) continue;
      const list = (lists[page] ??= await nodesOf(gpu, pages[page]));
      const byDepth = found.get(tree) ?? [];
      found.set(tree, byDepth);
      byDepth[depth] ??= nodesAtDepth(list, tree.firstNode, depth);
      groups.push({ list, nodes: byDepth[depth], worldFromTree: placements.worldFromGeometry(instance) });
    }
  }
  return { ...outline(groups, maxBoxes), levels };
}

/** The top level's nodes and leaves that lead to a shown leaf, level by level from the lowest that leads to all. */
function listTopLevels(list: NodeList, firstLeaf: number, isShown: (leaf: number) => boolean): number[][] {
  const shownChildren = new Map<number, number[]>();
  const leadsToShown = (record: number): boolean => {
    if (record >= firstLeaf) return isShown(record);
    const children = list.slots(record).map(({ child, leaves }) => child ?? leaves[0]);
    shownChildren.set(record, children.filter(leadsToShown));
    return shownChildren.get(record)!.length > 0;
  };
  const levels: number[][] = [];
  let level = [0].filter(leadsToShown);
  while (shownChildren.get(level[0])?.length === 1) level = shownChildren.get(level[0])!;
  while (level.length > 0) {
    levels.push(level);
    level = level.flatMap((record) => shownChildren.get(record) ?? []);
  }
  return levels;
}

function nodesAtDepth(list: NodeList, root: number, depth: number): number[] {
  let nodes = [root];
  for (let level = 0; level < depth; level++) {
    nodes = nodes.flatMap((node) => list.children(node).map((child) => root + child));
  }
  return nodes;
}

function outline(groups: readonly Group[], maxBoxes: number): Omit<LevelBoxes, 'levels'> {
  const total = groups.reduce((sum, group) => sum + group.nodes.length, 0);
  const boxes = Math.min(total, maxBoxes);
  const lines = new Float32Array(boxes * EDGE_ENDS.length * 3);
  let origin: vec3.Vec3 | undefined;
  for (let box = 0, group = 0, passed = 0; box < boxes; box++) {
    const wanted = Math.floor((box * total) / boxes);
    while (wanted >= passed + groups[group].nodes.length) passed += groups[group++].nodes.length;
    const { list, nodes, worldFromTree } = groups[group];
    const { min, max } = list.bounds(nodes[wanted - passed]);
    const corner = mat4.transformPoint(worldFromTree, min);
    origin ??= corner;
    writeEdges(lines, box, vec3.subtract(corner, origin), vec3.subtract(max, min), worldFromTree);
  }
  return { lines, origin: origin ?? NO_BOXES.origin, boxes, total, capped: boxes < total };
}

/** A box of `size` in the tree's space, from its lowest corner. This runs on every drag, so it allocates nothing. */
function writeEdges(
  lines: Float32Array,
  box: number,
  corner: vec3.Vec3,
  size: vec3.Vec3,
  worldFromTree: mat4.Mat4,
): void {
  for (let axis = 0; axis < 3; axis++) {
    const x = worldFromTree[axis] * size[0];
    const y = worldFromTree[4 + axis] * size[1];
    const z = worldFromTree[8 + axis] * size[2];
    for (let end = 0; end < EDGE_ENDS.length; end++) {
      const bits = EDGE_ENDS[end];
      lines[3 * (box * EDGE_ENDS.length + end) + axis] =
        corner[axis] + (bits & 1) * x + ((bits >> 1) & 1) * y + (bits >> 2) * z;
    }
  }
}
