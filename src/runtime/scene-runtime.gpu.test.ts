import { expect, test } from 'vitest';
import { testDevice } from '../engine/gpu/test-gpu.ts';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE, IDENTITY_TRANSFORM } from '../scene/document.ts';
import { removeItems, updateNode } from '../scene/edits.ts';
import { hashBlob } from '../storage/hash.ts';
import { boxObj } from '../workbench/test-files.ts';
import { partsOf } from './node-parts.ts';
import { showDocument } from './open-document.ts';
import { SceneRuntime } from './scene-runtime.ts';

const camera = { ...DEFAULT_POSE, position: [0, 0, 4] };

async function showBox(runtime, center, baseColor) {
  const blob = new Blob([boxObj([1, 1, 1], center)]);
  const node = { id: 'n', name: 'box', asset: 'a', ...IDENTITY_TRANSFORM, visible: true, wireframe: false };
  const assets = { a: { entry: 'box.obj', files: { 'box.obj': await hashBlob(blob) } } };
  const nodes = [{ ...node, material: { baseColor } }];
  await showDocument(runtime, { ...EMPTY_SCENE, version: DOCUMENT_VERSION, assets, nodes, camera }, async () => blob);
}

/** The strongest channel at the middle of the left half of the frame on screen, and of the right half. */
async function colorsOn(runtime) {
  await runtime.jobs.idle();
  const pixels = await runtime.liveEngine.frames.renderer.readPixels();
  return [10, 22].map((x) => {
    const rgb = pixels.subarray(4 * (12 * 32 + x)).slice(0, 3);
    return Math.max(...rgb) === 0 ? 'none' : ['red', 'green', 'blue'][rgb.indexOf(Math.max(...rgb))];
  });
}

const device = await testDevice({ portable: true });

test('two runtimes on one device draw different scenes under the same ids, and one outlives the other', async () => {
  const [first, second] = [new SceneRuntime(), new SceneRuntime()];
  for (const runtime of [first, second]) {
    await runtime.start({ device: async () => device });
    runtime.screen.attach({ present() {} });
    runtime.screen.resize(32, 24);
  }
  await Promise.all([showBox(first, [-1, 0, 0], [1, 0, 0]), showBox(second, [1, 0, 0], [0, 0, 1])]);
  expect([await colorsOn(first), await colorsOn(second)]).toEqual([
    ['red', 'none'],
    ['none', 'blue'],
  ]);
  const picks = await Promise.all([first, second].map(({ liveEngine }) => liveEngine.picker.pick(10, 12)));
  expect(picks.map((hit) => hit?.node)).toEqual(['n', undefined]);

  const framesOfSecond = second.session.getState().frame.count;
  first.history.edit('Hide', updateNode('n', { visible: false }));
  expect(await colorsOn(first)).toEqual(['none', 'none']);
  expect(second.session.getState().frame.count).toBe(framesOfSecond);

  const { gpu } = first.liveEngine;
  await first.release();
  expect(gpu.memory.report()).toMatchObject({ used: 0, pooled: 0 });
  second.history.edit('Move', updateNode('n', { position: [-2, 0, 0] }));
  expect(await colorsOn(second)).toEqual(['blue', 'none']);
  expect([first, second].flatMap(({ session }) => session.getState().alerts)).toEqual([]);
  await second.release();
});

test('a hidden object that Undo brings back has its parts again, and stays off the GPU', async () => {
  const runtime = new SceneRuntime();
  await runtime.start({ device: async () => device });
  await showBox(runtime, [0, 0, 0], [1, 0, 0]);
  runtime.history.edit('Hide', updateNode('n', { visible: false }));
  runtime.history.edit('Delete', removeItems(['n']));
  await runtime.jobs.idle();
  expect(runtime.models.loaded('a')).toBeUndefined();
  runtime.history.undo();
  await runtime.jobs.idle();
  expect(partsOf(runtime, runtime.scene.nodes[0]).shown.triangles).toBe(12);
  expect(runtime.liveEngine.memory.used).toBe(0);
  await runtime.release();
});
