import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/bounds.ts';
import { seededRandom } from '../../geometry/random.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { DEVICE_KINDS, readWords, testGpu } from '../gpu/test-gpu.ts';
import { releasePages, updatePages, type Page } from './bottom-levels.ts';
import { cornersOf } from './brute-force.ts';
import { BuildScratch } from './build-scratch.ts';
import { prepareBuildTools } from './build-tools.ts';
import { LEAF, NO_CHILD, NodeList } from './node-list.ts';
import { elementWords } from './parts.ts';
import { instanceOf, scatter, shapeOf } from './test-scenes.ts';

/** Walks a tree, lists what is wrong with it, and returns its elements nested as its nodes nest them. */
function inspect(nodes, words, tree, shape) {
  const floats = new Float32Array(words.buffer);
  const faults: string[] = [];
  const seen = new Set<number>();
  const walk = (child) => {
    if (child >= LEAF) {
      const word = tree.firstWord + (child - LEAF) * elementWords(shape.kind);
      const corners = cornersOf(shape, words[word]).flat();
      if (child - LEAF !== seen.size) faults.push(`leaf ${child - LEAF} is out of order`);
      if (corners.some((value, i) => value !== floats[word + 1 + i])) faults.push(`leaf ${child - LEAF} is wrong`);
      seen.add(words[word]);
      return { box: bounds.ofPositions(corners), depth: 0, nested: words[word] };
    }
    const node = tree.firstNode + child;
    const below = [nodes.child(node, 'left'), nodes.child(node, 'right')].filter((next) => next !== NO_CHILD).map(walk);
    const box = below.map((next) => next.box).reduce(bounds.union);
    if (JSON.stringify(nodes.bounds(node)) !== JSON.stringify(box)) faults.push(`node ${child} does not fit`);
    return { box, depth: 1 + Math.max(...below.map((next) => next.depth)), nested: below.map((next) => next.nested) };
  };
  const { depth, nested } = walk(0);
  if (depth !== tree.depth) faults.push(`the depth is ${depth}, not ${tree.depth}`);
  for (let i = 0; i < tree.leafCount; i++) if (!seen.has(tree.firstElement + i)) faults.push(`element ${i} is missing`);
  return { faults: faults.slice(0, 5), nested };
}

/** The LBVH by its definition: halve the cube along x, y and z in turn, skipping cuts that separate nothing. */
function radixTree(cells, elements, cut = 0) {
  if (elements.length === 1) return elements[0];
  const halves = [0, 1].map((side) =>
    elements.filter((i) => ((cells[i][cut % 3] >> (15 - Math.floor(cut / 3))) & 1) === side),
  );
  const filled = halves.filter((half) => half.length > 0).map((half) => radixTree(cells, half, cut + 1));
  return filled.length === 1 ? filled[0] : filled;
}

describe.each(DEVICE_KINDS)('bottom levels at $kind', async (options) => {
  const gpu = await testGpu(options);
  const scratch = new BuildScratch(gpu.memory);

  /** Checks every tree of the pages that result. */
  async function build(instances, present: Page[] = [], pageLeaves = 2 ** 20) {
    const tools = await prepareBuildTools(gpu, scratch, new AbortController().signal);
    const shapes = new Map(instances.map(({ geometry, shape }) => [geometry, shape]));
    const { pages, treesBuilt } = await updatePages(
      tools,
      present,
      new Set(instances.map((i) => i.geometry)),
      pageLeaves,
    );
    releasePages(present);
    const trees: unknown[] = [];
    for (const page of pages) {
      const nodes = await NodeList.read(gpu, tools.fit.layouts.node, page.nodes);
      const words = await readWords(gpu, page.elements);
      for (const tree of page.trees) {
        const { faults, nested } = inspect(nodes, words, tree, shapes.get(tree.geometry));
        expect(faults, `${tree.leafCount} ${tree.geometry.kind}`).toEqual([]);
        trees.push(nested);
      }
    }
    return { pages, treesBuilt, trees };
  }

  const scattered = (count, i) => {
    const kind = (['triangles', 'lines', 'points'] as const)[i % 3];
    return instanceOf(gpu, shapeOf(kind, scatter(seededRandom(count + i), kind, count)));
  };

  test('trees built alone are whole, ordered and tight, at sizes around each boundary', async () => {
    for (const [i, count] of [1, 15, 16, 63, 64, 65, 120, 121, 512, 513, 3073].entries()) {
      expect((await build([scattered(count, i)])).trees.length).toBe(1);
    }
  });

  test('so are hundreds built together', async () => {
    const counts = [1, 1, 2, 3, 63, 64, 65, 0, 511, 513, ...Array.from({ length: 290 }, (_, i) => 1 + (i % 23))];
    expect((await build(counts.map(scattered))).trees.length).toBe(299);
  });

  test.runIf(options.portable)('so is one whose stages are cut between submissions', async () => {
    expect((await build([scattered(5, 0), scattered(70_001, 2)])).trees.length).toBe(2);
  });

  test.each([150, 300])('the tree of three clusters of %i is the radix tree of their codes', async (length) => {
    const random = seededRandom(1);
    const cluster = (side) => Array.from({ length }, () => [0, 1, 2].map(() => Math.floor(random() * side)));
    const cells = [
      ...new Map([...cluster(2 ** 16), ...cluster(600), ...cluster(8)].map((c) => [c.join(), c])).values(),
    ];
    const shape = shapeOf(
      'points',
      cells.map(([x, y, z]): Vec3 => [x + 0.5, y + 0.5, z + 0.5]),
    );
    const cube = { min: [0, 0, 0], max: [2 ** 16, 2 ** 16, 2 ** 16] } as const;
    const { trees } = await build([scattered(7, 0), instanceOf(gpu, { ...shape, bounds: cube })]);
    expect(trees[1]).toEqual(radixTree(cells, [...cells.keys()]));
  });

  test('equal codes get a balanced tree', async () => {
    const { pages } = await build([instanceOf(gpu, shapeOf('points', Array(1024).fill([1, 2, 3])))]);
    expect(pages[0].trees[0].depth).toBe(10);
  });

  test('trees survive being moved, and a page that does not change is kept', async () => {
    const [large, a, b, c] = [400, 50, 60, 70].map(scattered);
    const first = await build([large, a, b], [], 200);
    expect([first.treesBuilt, first.pages.length]).toEqual([4, 3]);
    const second = await build([c, b, large], first.pages, 200);
    expect(second.treesBuilt).toBe(1);
    expect(second.pages.map((page, i) => page === first.pages[i])).toEqual([true, true, false]);
  });
});
