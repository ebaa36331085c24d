import { expect, test } from 'vitest';
import { testGpu } from '../../engine/gpu/test-gpu.ts';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import type { Bounds } from '../../geometry/maths/bounds.ts';
import { translation } from '../../geometry/maths/mat4.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { openStreams } from '../../ops/open.ts';
import { writeLevels, type WriteOptions } from './write-levels.ts';

const gpu = await testGpu({ portable: true });

interface TreeNode {
  readonly bound: Bounds;
  readonly children?: readonly TreeNode[];
  readonly lods: Record<number, { file: number; offset: number; count: number }>;
  readonly errors: readonly number[];
}

const leavesOf = (node: TreeNode): TreeNode[] => node.children?.flatMap(leavesOf) ?? [node];

async function write(block: SplatBlock, shifts: readonly number[], options: Partial<WriteOptions>) {
  const blob = await writeSplatPly({ shDegree: 1, blocks: [block] });
  const source = { assets: [{ name: 'a.ply', entry: 'a.ply', files: [{ path: 'a.ply', blob }] }] };
  const [files, warnings]: [SourceFile[], string[]] = [[], []];
  const counts = await writeLevels(
    gpu,
    shifts.map((x) => ({ source, transform: translation([x, 0, 0]) })),
    { axes: 'file', put: (file) => void files.push(file), warn: (text) => warnings.push(text), ...options },
    { signal: new AbortController().signal, onProgress() {} },
  );
  const meta = JSON.parse(await files.at(-1)!.blob.text()) as { filenames: string[]; tree: TreeNode };
  const sogs: SplatBlock[] = [];
  for (const entry of meta.filenames) {
    const own = files.filter(({ path }) => path.split('/')[0] === entry.split('/')[0]);
    for await (const each of (await openStreams({ name: entry, entry, files: own })).streams[0].blocks) sogs.push(each);
  }
  return { counts, ...meta, sogs, warnings };
}

const cloud = (count: number): SplatBlock => randomSplats({ count, seed: 2, shDegree: 1, scales: [0.02, 0.06] });
const heldBytes = (): number => gpu.memory.report().used;

test('a scene in several regions keeps every splat once, and each run of each level lies in its leaf', async () => {
  const [block, before] = [cloud(500), heldBytes()];
  block.positions[0] = NaN;
  const sizes = { leaf: 64, file: 300, region: 600 };
  const { counts, tree, sogs, filenames, warnings } = await write(block, [0, 1.5], { sizes, shares: [0.5, 0.1] });
  expect(counts).toEqual([998, expect.closeTo(499, -0.5), expect.closeTo(100, -0.5)]);
  expect(warnings).toEqual(['Splats with values that are not numbers were left out: 2.']);
  // The coarsest level of both regions shares a file.
  expect(filenames.filter((name) => name.startsWith('2_'))).toHaveLength(1);
  expect(Math.max(...sogs.map(({ count }) => count))).toBeLessThanOrEqual(sizes.file);

  const [used, finest] = [sogs.map(() => 0), [] as number[][]];
  for (const { bound, lods, errors } of leavesOf(tree)) {
    expect(errors[0] === 0 && errors[1] > 0 && errors[2] > errors[1]).toBe(true);
    for (const [level, { file, offset, count }] of Object.entries(lods).filter(([, run]) => run.count > 0)) {
      expect([filenames[file][0], offset]).toEqual([level, used[file]]);
      used[file] += count;
      for (let at = offset; at < offset + count; at++) {
        const point = [...sogs[file].positions.subarray(3 * at, 3 * at + 3)];
        expect(point.every((value, axis) => value > bound.min[axis] - 1e-3 && value < bound.max[axis] + 1e-3)).toBe(
          true,
        );
        if (level === '0') finest.push([...point, sogs[file].opacities[at], sogs[file].dc[3 * at]]);
      }
    }
  }
  expect(used).toEqual(sogs.map(({ count }) => count));
  for (const shift of [0, 1.5]) {
    for (let i = 1; i < block.count; i++) {
      const [x, y, z] = block.positions.subarray(3 * i, 3 * i + 3);
      const found = finest.filter((each) => Math.hypot(each[0] - x - shift, each[1] - y, each[2] - z) < 1e-4);
      expect(found.map((each) => each.slice(3))).toEqual([
        [expect.closeTo(block.opacities[i], 2), expect.closeTo(block.dc[3 * i], 1)],
      ]);
    }
  }
  expect(heldBytes()).toBeLessThanOrEqual(before);
});

test('refitting keeps the count of a level', async () => {
  const { counts, sogs } = await write(cloud(200), [0], { shares: [0.25], steps: 2 });
  expect([counts, sogs.map(({ count }) => count)]).toEqual([
    [200, 50],
    [200, 50],
  ]);
});

test('a file that cannot be saved fails the job, and frees the GPU', async () => {
  const before = heldBytes();
  await expect(write(cloud(200), [0], { put: () => Promise.reject(new Error('the disk is full')) })).rejects.toThrow(
    'the disk is full',
  );
  await gpu.finished();
  gpu.memory.trim();
  expect(heldBytes()).toBeLessThanOrEqual(before);
});
