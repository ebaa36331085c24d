import { expect, test } from 'vitest';
import { editSplats } from '../../geometry/splats/edit-splats.ts';
import { encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { SELECT_MODES, joinSelection } from '../../geometry/splats/select-mode.ts';
import { withMasks, type SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { SplatBlock, SplatStream } from '../../geometry/splats/splats.ts';
import { CAMERA, testFrames } from '../frame/test-frames.ts';
import { readWords, testGpu } from '../gpu/test-gpu.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { prepareApply } from './apply.ts';
import { PaintedSplats, preparePaint } from './painted-splats.ts';

const gpu = await testGpu({ portable: true });
const { splatObject, draw } = testFrames(gpu);
const apply = await prepareApply(gpu);
const camera = { ...CAMERA, width: 48, height: 40, fx: 40, fy: 40 };

// One set has SH of its own and the other a palette.
const own = randomSplats({ count: 75, seed: 1, shDegree: 3, scales: [0.02, 0.25] });
for (let i = 0; i < own.count; i += 3) own.opacities[i] = 1.5;
const shPalette = randomSplats({ count: 5, seed: 2, shDegree: 2 }).sh!;
const shLabels = Uint16Array.from({ length: 90 }, (_, i) => i % 5);
const spread = {
  ...randomSplats({ count: 90, seed: 3, scales: [0.02, 0.25] }),
  sh: Float32Array.from({ length: 90 * 24 }, (_, at) => shPalette[24 * shLabels[Math.floor(at / 24)] + (at % 24)]),
};
const streams: SplatStream[] = [
  { count: 75, shDegree: 3, hasCores: true, blocks: [own] },
  { count: 90, shDegree: 2, shPalette, blocks: [{ ...spread, sh: undefined, shLabels }] },
];
const objects = await Promise.all([own, spread].map((block, set) => splatObject(block, mat4.IDENTITY, streams[set])));
const sets = objects.flatMap(({ model }) => model.splats);
const COUNT = 165;
const every = (nth: number) =>
  masks.of(
    COUNT,
    Array.from({ length: Math.ceil(COUNT / nth) }, (_, i) => i * nth),
  );
const TURN = mat4.compose([0.2, -0.1, 0.1], fromAxisAngle([1, 2, -1], 2), [0.8, 0.8, 0.8]);

async function pictureOf(edits: SplatEdits) {
  const edited = apply(sets, edits);
  const model = objects[0].model.withSplats(edited.sets);
  const { pixels } = await draw([{ model, worldFromModel: mat4.IDENTITY }], { camera });
  edited.copies.release();
  return { pixels, hasPalette: edited.sets[1].hasPalette };
}

const twinOf = (blocks: SplatBlock[], worldFromModel = mat4.IDENTITY) =>
  drawOnCpu({ objects: blocks.map((block) => ({ block, worldFromModel })), camera }).pixels;

test.each([
  ['turned', TURN],
  ['mirrored', mat4.multiply(TURN, mat4.compose([0, 0, 0], [0, 0, 0, 1], [-1, 1, 1]))],
])('%s splats look as their object would, SH included, and keep their palette', async (_name, matrix) => {
  const { pixels, hasPalette } = await pictureOf({ steps: [{ kind: 'transform', matrix }] });
  expect(psnr(pixels, twinOf([own, spread], matrix))).toBeGreaterThan(50);
  expect(hasPalette).toBe(true);
});

test('without saturation every pixel is grey, whatever the SH add', async () => {
  const { pixels } = await pictureOf({ steps: [{ kind: 'color', adjustment: { saturation: 0, temperature: 0.5 } }] });
  expect(
    Math.max(...pixels.map((value, at) => (at % 4 < 2 ? Math.abs(value - pixels[at + 1]) : 0))),
  ).toBeLessThanOrEqual(1);
  expect(Math.max(...pixels.filter((_, at) => at % 4 === 0))).toBeGreaterThan(100);
});

const adjustment = {
  brightness: 0.7,
  contrast: 1.2,
  saturation: 0.4,
  hue: 70,
  temperature: -0.5,
  tint: 0.3,
  opacity: 1.5,
};
const STRETCH = mat4.multiply(TURN, mat4.compose([0, 0, 0], fromAxisAngle([1, 0, 1], 1), [1.6, 0.5, 1]));

test.each<[string, SplatEdits]>([
  ['deleted and hidden', { deleted: every(3), hidden: every(7), steps: [] }],
  ['partly turned', { steps: [{ kind: 'transform', matrix: TURN, mask: every(2) }] }],
  ['partly stretched', { steps: [{ kind: 'transform', matrix: STRETCH, mask: every(2) }] }],
  ['partly recoloured', { steps: [{ kind: 'color', adjustment, mask: every(2) }] }],
  [
    'cropped, moved and cropped again',
    {
      deleted: every(11),
      steps: [
        { kind: 'crop', shape: 'sphere', matrix: TURN },
        { kind: 'transform', matrix: TURN, mask: every(3) },
        { kind: 'color', adjustment },
        { kind: 'crop', shape: 'box', matrix: STRETCH, mask: every(2) },
      ],
    },
  ],
])('%s, the GPU draws what the CPU exports', async (_name, edits) => {
  const blocks: SplatBlock[] = [];
  for (const stream of await editSplats(() => streams, withMasks(edits, encodeMask))) {
    for await (const block of stream.blocks) {
      const rows = [...(block.shLabels ?? [])].flatMap((row) => [...shPalette.subarray(24 * row, 24 * row + 24)]);
      blocks.push({ ...block, sh: block.sh ?? Float32Array.from(rows) });
      expect(block.count).toBe(stream.count);
    }
  }
  const { pixels } = await pictureOf(edits);
  expect(psnr(pixels, twinOf(blocks))).toBeGreaterThan(50);
  expect(psnr(pixels, twinOf([own, spread]))).toBeLessThan(35);
});

test('paint follows the selection, a draft in each mode and the locks, and comes off again', async () => {
  const kernel = await preparePaint(gpu);
  const painted = gpu.submit(
    'test',
    (recorder) => new PaintedSplats(gpu, recorder, sets, { tint: [1, 0, 0, 1], opacities: [0, 1] }),
  );
  const redGreen = async (of: typeof sets) => {
    const words = await Promise.all(of.map(({ pages }) => readWords(gpu, pages[0].storedShapes)));
    return words.flatMap((shapes) => [...shapes].filter((_, at) => at % 5 === 3));
  };
  const plain = await redGreen(sets);
  const [selection, draft, locked] = [every(2), every(3), every(5)];
  gpu.device.queue.writeBuffer(painted.draft.raw, 0, draft.words);
  for (const mode of SELECT_MODES) {
    gpu.submit('test', (recorder) => painted.update(recorder, kernel, { selection, locked, mode }));
    const looks = (await redGreen([...painted.sets])).map((word, i) =>
      word === plain[i] ? 'plain' : word === 0x3c00 ? 'red' : 'dim',
    );
    const selected = joinSelection(selection, draft, mode);
    expect(looks).toEqual(
      plain.map((_, i) => (masks.has(locked, i) ? 'dim' : masks.has(selected, i) ? 'red' : 'plain')),
    );
  }
  gpu.submit('test', (recorder) => painted.update(recorder, kernel, { mode: 'subtract' }));
  expect(await redGreen([...painted.sets])).toEqual(plain);
  painted.release();
});
