import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { readWords, testGpu } from '../gpu/test-gpu.ts';
import { updatePages } from './bottom-levels.ts';
import { cornersOf } from './brute-force.ts';
import { shapeParts } from './build-bottom.ts';
import { withScratch } from './build-scratch.ts';
import { prepareBuildTools } from './build-tools.ts';
import { NodeList } from './node-list.ts';
import { releasePages, type Page } from './page.ts';
import { splitGeometry } from './parts.ts';
import { instanceOf, scatter, shapeOf } from './test-scenes.ts';

const gpu = await testGpu({ portable: true });
const LEAF = 0x80000000;

/** Walks a tree and lists what is wrong with it. */
function faultsOf(nodes, words, tree, shape) {
  const floats = new Float32Array(words.buffer);
  const faults: string[] = [];
  const seen = new Set<number>();
  let nodeCount = 0;
  const leafBox = (leaf) => {
    const word = 10 * (tree.firstElement + leaf);
    const corners = cornersOf(shape, words[word + 9]).flat();
    if (corners.some((value, i) => value !== floats[word + i])) faults.push(`leaf ${leaf} is wrong`);
    seen.add(words[word + 9]);
    return bounds.ofPositions(corners);
  };
  const walk = (node) => {
    nodeCount++;
    const slots = nodes.slots(tree.firstNode + node).map(({ box: stored, child, leaves }) => ({
      stored,
      ...(child === undefined ? { box: leaves.map(leafBox).reduce(bounds.union), depth: 0 } : walk(child)),
    }));
    const box = slots.map((slot) => slot.box).reduce(bounds.union);
    for (const { stored, box: inside } of slots) {
      const room = [...vec3.subtract(inside.min, stored.min), ...vec3.subtract(stored.max, inside.max)];
      const steps = room.map((gap, i) => gap / (bounds.size(box)[i % 3] / 255 + 1e-20));
      if (!steps.every((step) => step > -1e-3 && step < 1.02)) faults.push(`a slot of node ${node} does not fit`);
    }
    return { box, depth: 1 + Math.max(...slots.map((slot) => slot.depth)) };
  };
  const { depth } = walk(0);
  if (depth !== tree.depth || nodeCount !== tree.nodeCount) faults.push(`it has ${nodeCount} nodes, ${depth} deep`);
  for (let i = 0; i < tree.leafCount; i++) if (!seen.has(tree.first + i)) faults.push(`element ${i} is missing`);
  return faults.slice(0, 5);
}

/** Checks every tree of the pages that result. */
async function build(quality, instances, present: Page[] = [], room = 2 ** 20) {
  const costs: Promise<void>[] = [];
  const tools = await prepareBuildTools(gpu, quality, new AbortController().signal, {
    follow: (read) => costs.push(read),
  });
  const shapes = new Map(instances.map(({ geometry, shape }) => [geometry, shape]));
  const { pages, treesBuilt } = await updatePages(tools, present, new Set(shapes.keys()), room);
  releasePages(present);
  await Promise.all(costs);
  for (const page of pages) {
    const [nodes, words] = [await NodeList.read(gpu, page.nodes), await readWords(gpu, page.elements)];
    for (const tree of page.trees) {
      expect(faultsOf(nodes, words, tree, shapes.get(tree.geometry)), `${tree.leafCount} leaves`).toEqual([]);
      expect(80 * (tree.nodeCount - 1)).toBeLessThanOrEqual((64 - 40) * tree.leafCount);
    }
  }
  return { pages, treesBuilt, trees: pages.flatMap((page) => page.trees) };
}

const scattered = (count, i) => {
  const kind = (['triangles', 'lines', 'points'] as const)[i % 3];
  return instanceOf(gpu, shapeOf(kind, scatter(seededRandom(count + i), kind, count)));
};

describe.each(['fast', 'balanced', 'high'])('%s trees', (quality) => {
  test('built alone are whole, tight and small, at sizes around each boundary', async () => {
    const sizes = {
      fast: [1, 8, 9, 16, 64, 65, 121, 512, 513, 3073],
      balanced: [2, 240, 241],
      high: [1, 236, 237, 700],
    };
    for (const [i, count] of sizes[quality].entries()) {
      expect((await build(quality, [scattered(count, i)])).trees.length).toBe(1);
    }
  });

  test('so are many built together', async () => {
    const counts = [1, 1, 2, 3, 63, 64, 65, 0, 513, ...Array.from({ length: 60 }, (_, i) => 1 + (i % 23))];
    expect((await build(quality, counts.map(scattered))).trees.length).toBe(68);
  });

  test('of equal boxes are balanced', async () => {
    const { trees } = await build(quality, [instanceOf(gpu, shapeOf('points', Array(512).fill([1, 2, 3])))]);
    expect(trees[0].depth).toBe(3);
  });
});

test('stages may be cut between submissions', async () => {
  expect((await build('fast', [scattered(5, 0), scattered(40_001, 2)])).trees.length).toBe(2);
});

test('nested shells, which merge one pair a round, still give a shallow tree', async () => {
  const shells = Array.from({ length: 300 }, (_, i) => [-1, 1].map((side) => Array(3).fill(side * 1.02 ** i))).flat();
  // Left to itself, it would be a chain with seven shells a node.
  expect((await build('balanced', [instanceOf(gpu, shapeOf('lines', shells))])).trees[0].depth).toBeLessThan(300 / 14);
});

test('each quality gives a cheaper tree than the one before', async () => {
  const random = seededRandom(2);
  const corners = [0.01, 0.05, 0.6].flatMap((size, i) => scatter(random, 'triangles', [500, 200, 20][i], size));
  const mixed = instanceOf(gpu, shapeOf('triangles', corners));
  const costOf = async (quality) => (await build(quality, [mixed])).trees[0].cost.latest;
  const [fast, balanced, high] = [await costOf('fast'), await costOf('balanced'), await costOf('high')];
  expect(balanced).toBeLessThan(fast);
  expect(high).toBeLessThan(balanced);
});

/** The LBVH by its definition: halve the cube along x, y and z in turn, skipping cuts that separate nothing. */
function radixTree(cells, elements, cut = 0) {
  if (elements.length === 1) return elements[0];
  const halves = [0, 1].map((side) =>
    elements.filter((i) => ((cells[i][cut % 3] >> (15 - Math.floor(cut / 3))) & 1) === side),
  );
  const filled = halves.filter((half) => half.length > 0).map((half) => radixTree(cells, half, cut + 1));
  return filled.length === 1 ? filled[0] : filled;
}

test.each([150, 300])('the fast tree of three clusters of %i is the radix tree of their codes', async (length) => {
  const random = seededRandom(1);
  const cluster = (side) => Array.from({ length }, () => [0, 1, 2].map(() => Math.floor(random() * side)));
  const all = [...cluster(2 ** 16), ...cluster(600), ...cluster(8), [0, 0, 0], Array(3).fill(2 ** 16 - 1)];
  const cells = [...new Map(all.map((cell) => [cell.join(), cell])).values()];
  // The first and the last lie on the corners of the cube, and the others in the middle of their cells.
  const inCell = (cell) => cell.map((at) => at + (String(cell) === '0,0,0' ? 0 : cell === all.at(-1) ? 1 : 0.5));
  const { geometry } = instanceOf(gpu, shapeOf('points', cells.map(inCell)));
  const tools = await prepareBuildTools(gpu, 'fast', new AbortController().signal);
  await withScratch(gpu, async (scratch) => {
    const { binary } = await shapeParts(tools, splitGeometry(geometry, 1000), scratch);
    const [branches, leaves] = [await readWords(gpu, binary.branches), await readWords(gpu, binary.sortedBoxes)];
    const nested = (child) =>
      child >= LEAF
        ? leaves[8 * (child - LEAF) + 3]
        : [nested(branches[8 * child + 3]), nested(branches[8 * child + 7])];
    expect(nested(0)).toEqual(radixTree(cells, [...cells.keys()]));
  });
});

test('trees survive being moved, and a page that does not change is kept', async () => {
  const [large, a, b, c] = [400, 50, 60, 70].map(scattered);
  const first = await build('fast', [large, a, b], [], 200);
  expect([first.treesBuilt, first.pages.length]).toEqual([4, 3]);
  const second = await build('fast', [c, b, large], first.pages, 200);
  expect(second.treesBuilt).toBe(1);
  expect(second.pages.map((page, i) => page === first.pages[i])).toEqual([true, true, false]);
});
