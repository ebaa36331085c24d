import { describe, expect, test } from 'vitest';
import { KernelCompileError } from './errors.ts';
import { submitSliced } from './slices.ts';
import { poisonedBuffer, readWords, testBuffer, testGpu } from './test-gpu.ts';

const INCREMENT = `
  @group(0) @binding(0) var<uniform> range: vec2u;
  @group(0) @binding(1) var<storage, read_write> words: array<u32>;
  @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
    let i = id.y * 4096u + id.x;
    if i < range.y { words[range.x + i] += 1u; }
  }`;

describe('kernels', async () => {
  const gpu = await testGpu({ portable: true });
  const increment = await gpu.kernels.compute({ name: 'increment', code: INCREMENT });

  test('are compiled once per source and variant', async () => {
    expect(await gpu.kernels.compute({ name: 'increment', code: INCREMENT })).toBe(increment);
    const other = await gpu.kernels.compute({ name: 'increment', code: INCREMENT.replace('1u;', '2u;') });
    expect(other.key).not.toBe(increment.key);
    expect(other.key).toContain(gpu.adapter.name);
  });

  test('that do not compile give a typed error with their name', async () => {
    await expect(gpu.kernels.compute({ name: 'broken', code: 'fn main() { nothing(); }' })).rejects.toThrow(
      /broken.*nothing/s,
    );
    await expect(gpu.kernels.compute({ name: 'no/such_file' })).rejects.toThrow(KernelCompileError);
  });

  test('get uniforms laid out as the GPU reads them', async () => {
    const code = `
      struct Inner { a: vec3f, b: i32 }
      struct Outer { flag: u32, turn: mat3x3f, pair: vec2<f32>, list: array<Inner, 2> }
      @group(0) @binding(0) var<uniform> given: Outer;
      @group(0) @binding(1) var<storage, read_write> seen: Outer;
      @group(0) @binding(2) var<storage, read_write> hidden: u32;
      @compute @workgroup_size(1) fn main() {
        seen = given;
        let hidden = given.turn[1].z + given.pair.y + given.list[1].a.x + f32(given.list[1].b);
        seen.flag = u32(hidden);
      }`;
    const kernel = await gpu.kernels.compute({ name: 'layout', code });
    const list = [
      { a: [1, 2, 3], b: 4 },
      { a: [5000, 6, 7], b: -8 },
    ];
    const given = { flag: true, turn: [1, 2, 3, 4, 5, 6, 7, 8, 9], pair: [10, 200], list };
    const seen = poisonedBuffer(gpu, kernel.struct('Outer').size / 4);
    gpu.submit('layout', (recorder) => recorder.dispatch(kernel, { given, seen }, 1));
    expect(kernel.struct('Outer').read(new DataView(await gpu.read(seen)), 0)).toEqual({
      ...given,
      flag: 6 + 200 + 5000 - 8,
    });
    expect(() =>
      gpu.submit('layout', (recorder) => recorder.dispatch(kernel, { given: { flag: 1 }, seen }, 1)),
    ).toThrow(/Outer.turn/);
  });

  test('run more than 65,535 workgroups, timed by stage', async () => {
    const words = testBuffer(gpu, new Uint32Array(70_001));
    const record = (recorder) => {
      for (const stage of ['first', 'second', 'first']) {
        recorder.stage(stage);
        recorder.dispatch(increment, { range: [0, 70_000], words }, 70_000);
      }
      return recorder.passTimes();
    };
    const times = await gpu.submit('many', record, { timed: true });
    expect(times.map(({ name }) => name)).toEqual(['first', 'second']);
    expect((await readWords(gpu, words)).findIndex((word) => word !== 3)).toBe(70_000);
  });

  describe('in a profile', () => {
    const run = (label, words, count) =>
      gpu.submit(label, (recorder) => recorder.dispatch(increment, { range: [0, count], words }, count));

    test('are timed over all submissions of its work, and no others', async () => {
      const words = testBuffer(gpu, new Uint32Array(4096));
      run('before', words, 1);
      const own = [];
      const record = (recorder) => {
        recorder.dispatch(increment, { range: [0, 4096], words }, 4096);
        return recorder.passTimes();
      };
      const times = await gpu.profile(async () => {
        own.push(...(await gpu.submit('twice', record, { timed: true })));
        run('once', words, 1);
        own.push(...(await gpu.submit('twice', record, { timed: true })));
      });
      expect(times.map(({ name }) => name)).toEqual(['twice', 'once']);
      expect(times[0].ms).toBeGreaterThan(0);
      expect(times[0].ms).toBe(own[0].ms + own[1].ms);
      expect([...(await readWords(gpu, words, 2))]).toEqual([4, 2]);
    });

    test('are no longer timed once its work has failed', async () => {
      const words = testBuffer(gpu, new Uint32Array(1));
      const failing = gpu.profile(() => {
        run('done', words, 1);
        gpu.submit('discarded', (recorder) => recorder.dispatch(increment, { words }, 1));
      });
      await expect(failing).rejects.toThrow(/needs the binding "range"/);
      const later = gpu.submit('later', (recorder) => {
        recorder.dispatch(increment, { range: [0, 1], words }, 1);
        return recorder.passTimes();
      });
      expect(await later).toEqual([]);
    });

    test('share one timer when a submission has more passes than timers', async () => {
      const words = testBuffer(gpu, new Uint32Array(4096));
      const record = (recorder) => {
        for (let pass = 0; pass < 600; pass++) {
          recorder.stage(pass % 2 ? 'odd' : 'even');
          recorder.dispatch(increment, { range: [0, 4096], words }, 4096);
        }
      };
      const times = await gpu.profile(() => gpu.submit('many', record));
      expect(times.map(({ name }) => name)).toEqual(['even', 'odd', 'later passes']);
      expect(times[2].ms).toBeGreaterThan(0);
      expect(new Set(await readWords(gpu, words))).toEqual(new Set([600]));
    });
  });

  test('in slices cover every item once, and stop when cancelled', async () => {
    const words = testBuffer(gpu, new Uint32Array(1000));
    const record = (recorder, first, count) => recorder.dispatch(increment, { range: [first, count], words }, count);
    const work = { label: 'slices', total: 1000, firstSlice: 7 };
    const progress = [];
    await submitSliced(gpu, { ...work, onProgress: (share) => progress.push(share) }, record);
    expect(new Set(await readWords(gpu, words))).toEqual(new Set([1]));
    expect([progress[0], progress.at(-1)]).toEqual([0.007, 1]);

    const cancel = new AbortController();
    const cancelled = submitSliced(gpu, { ...work, signal: cancel.signal, onProgress: () => cancel.abort() }, record);
    await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
    expect((await readWords(gpu, words)).lastIndexOf(2)).toBe(6);
  });
});
