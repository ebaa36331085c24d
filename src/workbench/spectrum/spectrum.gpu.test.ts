import { afterEach, describe, expect, test } from 'vitest';
import { readNpy } from '../../formats/npy/npy.ts';
import { writePng } from '../../formats/png/write.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { startForSuite } from '../api/test-start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { openDocument } from '../documents/document.ts';
import { Workbench } from '../workbench.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

/** One size throughout, since each has kernels of its own to compile. */
const SIDE = 256;
const FRONT = { position: [0, 0.5, 0.5], target: [0, 0.5, 0], fieldOfViewDegrees: 90 };

const grid = (side, at) => Array.from({ length: side * side }, (_, i) => at(i % side, Math.floor(i / side)));
const wave = (fx, fy, amplitude) => (x, y) => amplitude * Math.cos(2 * Math.PI * (fx * x + fy * y));
const rms = (a, b) => Math.sqrt(a.reduce((sum, value, i) => sum + (value - b[i]) ** 2, 0) / a.length);
const rgba = (values) =>
  Uint8ClampedArray.from(values.flatMap((value) => (value.length ? value : [value, value, value, 255])));
const png = (values) => writePng({ width: SIDE, height: SIDE, pixels: rgba(values) });
const open = async (name, blob) => ({ node: (await tessera.open([new File([await blob], name)]))[0], index: 0 });

function jpeg(values) {
  const canvas = new OffscreenCanvas(SIDE, SIDE);
  canvas.getContext('2d').putImageData(new ImageData(rgba(values), SIDE), 0, 0);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.75 });
}

async function pixelsOf(blob) {
  const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d');
  context.drawImage(await createImageBitmap(blob), 0, 0);
  return context.getImageData(0, 0, SIDE, SIDE).data;
}

/** Discs of all sizes that hide one another, whose spectrum falls as a photograph's does. */
function deadLeaves(side) {
  const random = seededRandom(side);
  const discs = Array.from({ length: side ** 2 / 8 }, () => [
    side * random(),
    side * random(),
    1 / Math.sqrt(random() + 0.004),
    40 + 170 * random(),
  ]);
  const values = Array(side * side).fill(128);
  for (const [cx, cy, radius, grey] of discs) {
    for (let y = Math.max(0, Math.ceil(cy - radius)); y < Math.min(side, cy + radius); y++) {
      for (let x = Math.max(0, Math.ceil(cx - radius)); x < Math.min(side, cx + radius); x++) {
        if (Math.hypot(x - cx, y - cy) < radius) values[y * side + x] = grey;
      }
    }
  }
  return values;
}

const KERNELS = {
  bilinear: (t) => Math.max(0, 1 - t),
  bicubic: (t) => (t < 1 ? 1.5 * t ** 3 - 2.5 * t ** 2 + 1 : t < 2 ? -0.5 * t ** 3 + 2.5 * t ** 2 - 4 * t + 2 : 0),
};

function enlarged(values, kernel) {
  const side = Math.sqrt(values.length);
  const taps = Array.from({ length: SIDE }, (_, to) => {
    const from = ((to + 0.5) * side) / SIDE - 0.5;
    const near = [-1, 0, 1, 2].map((step) => Math.floor(from) + step);
    return near.map((at) => [Math.min(side - 1, Math.max(0, at)), kernel(Math.abs(at - from))]);
  });
  const blend = (to, at) => taps[to].reduce((sum, [from, weight]) => sum + weight * at(from), 0);
  return grid(SIDE, (x, y) => blend(y, (row) => blend(x, (column) => values[row * side + column])));
}

startForSuite(workbench);

// WebGPU errors become alerts, so this also fails any test that causes one.
afterEach(async () => {
  workbench.history.reset();
  await tessera.idle();
  expect(workbench.session.getState().alerts).toEqual([]);
  expect((await tessera.memory()).owners.map(({ owner }) => owner)).not.toContain('spectrum');
});

test("gratings' peaks are at their frequencies, strongest first, and exports agree", async () => {
  const waves = [wave(0.125, -0.0625, 60), wave(0.0137, 0.2113, 30)];
  const texture = await open('grating.png', png(grid(SIDE, (x, y) => 128 + waves[0](x, y) + waves[1](x, y))));
  for (const window of ['hann', 'blackman', 'none']) {
    const { peaks } = await tessera.spectrum({ texture, window });
    expect(peaks[0]).toEqual({ fx: 0.125, fy: -0.0625, power: expect.closeTo((30 / 255) ** 2, 4) });
    expect(peaks[1]).toMatchObject({ fx: expect.closeTo(0.0137, 3), fy: expect.closeTo(0.2113, 3) });
  }
  const { data, shape } = await readNpy({
    path: 'a.npy',
    blob: await tessera.exportSpectrum('npy', { texture, window: 'none' }),
  });
  expect(shape).toEqual([SIDE, SIDE]);
  expect(data[2 * ((SIDE - 16) * SIDE + 32)]).toBeCloseTo(30 / 255, 3);
  const picture = await pixelsOf(await tessera.exportSpectrum('png', { texture, colors: 'grey' }));
  const greyAt = (x, y) => picture[4 * ((SIDE / 2 + y) * SIDE + SIDE / 2 + x)];
  expect([greyAt(32, -16), greyAt(-32, 16)]).toEqual([255, 255]);
  expect(greyAt(32, 16)).toBeLessThan(64);
});

test('a picture enlarged four times is reported as a quarter of its size, and a sharp one as whole', async () => {
  for (const [format, encode] of Object.entries({ png, jpeg })) {
    await open(`sharp.${format}`, encode(deadLeaves(SIDE)));
    for (const [name, kernel] of Object.entries(KERNELS)) {
      await open(`${name}.${format}`, encode(enlarged(deadLeaves(SIDE / 4), kernel)));
    }
  }
  await open('flat.png', png(grid(SIDE, () => 99)));
  const [first, second] = tessera.nodes();
  expect(second.bounds.min[0]).toBeGreaterThan(first.bounds.max[0]);
  const [flat, ...survey] = await tessera.surveyTextures();
  expect(flat).toMatchObject({ name: 'flat.png', needs: { width: 1, height: 1 } });
  expect(survey).toHaveLength(6);
  for (const { name, width, needs } of survey) {
    const times = name.startsWith('sharp') ? 1 : 4;
    expect(Math.abs((times * needs.width) / width - 1), name).toBeLessThan(0.25);
    expect(needs.enlarged, name).toBe(times === 4);
  }
});

describe('filters', () => {
  test('a notch removes added stripes, on the model too; it is undone, and travels in the document', async () => {
    const clean = enlarged(deadLeaves(SIDE / 4), KERNELS.bilinear);
    const stripes = wave(0.2113, 0.0871, 30);
    const striped = grid(SIDE, (x, y) => clean[y * SIDE + x] + stripes(x, y));
    const texture = await open('scan.png', png(striped));
    const errorOf = (pixels) => rms(rgba(clean), pixels);
    const onModel = async () =>
      errorOf((await tessera.render({ camera: 'viewport', width: SIDE, height: SIDE })).pixels);
    const stored = async () => errorOf(await pixelsOf(await tessera.exportTexture(texture)));
    tessera.setCamera(FRONT);
    const before = await stored();
    expect(await onModel()).toBeGreaterThan(15);

    const [{ fx, fy }] = (await tessera.spectrum({ texture })).peaks;
    await tessera.filterTexture(texture, { notches: [{ fx: -fx, fy: -fy, radius: 0.03 }] });
    const after = await stored();
    expect(after).toBeLessThan(before / 6);
    expect(await onModel()).toBeLessThan(before / 6);

    const document = await tessera.document();
    const { files } = Object.values(document.assets)[0];
    expect(Object.keys(files)).toEqual(['scan.png', `.tessera/filtered/${files['scan.png']}.png`]);
    const blobs = new Map(Object.values(files).map((hash) => [hash, workbench.files.blobByHash(hash)]));
    tessera.undo();
    expect(await stored()).toBe(before);
    workbench.history.reset();
    await tessera.idle();
    await openDocument(workbench, document, async ({ sha256 }) => blobs.get(sha256));
    expect(await stored()).toBe(after);
  });

  test("a filter replaces a picture that lies within a GLB, and the model's export has it", async () => {
    const card = await open('card.png', png(grid(SIDE, (x, y) => 128 + wave(0.25, 0, 50)(x, y))));
    const texture = await open('card.glb', tessera.export(card.node, 'glb'));
    await tessera.filterTexture(texture, { lowPass: 0.05 });
    const exported = await open('smooth.glb', tessera.export(texture.node, 'glb'));
    expect(new Set(await pixelsOf(await tessera.exportTexture(exported)))).toEqual(new Set([128, 255]));
    expect((await tessera.spectrum({ texture: card })).peaks[0]).toMatchObject({ fx: 0.25, fy: 0 });
  });

  test('each pass keeps its own waves in each channel, with the mean and alpha, and filters add up', async () => {
    const waves = [wave(1 / 128, 0, 50), wave(0, 1 / 16, 50), wave(0.375, 0.25, 50)];
    const colors = (kept) =>
      grid(SIDE, (x, y) => [...waves.map((at, channel) => 128 + kept[channel] * at(x, y)), x < 9 ? 0 : 255]);
    const texture = await open('waves.png', png(colors([1, 1, 1])));
    const expectKept = async (filter, kept) => {
      await tessera.filterTexture(texture, filter);
      const [result, expected] = await Promise.all([tessera.exportTexture(texture), png(colors(kept))]);
      expect(rms(await pixelsOf(result), await pixelsOf(expected))).toBeLessThan(0.5);
    };
    await expectKept({ highPass: 0.022, lowPass: 0.17 }, [0, 1, 0]);
    tessera.undo();
    await expectKept({ highPass: 0.022 }, [0, 1, 1]);
    await expectKept({ lowPass: 1 / 16 }, [0, 0.5, 0]);
    await expect(tessera.filterTexture(texture, {})).rejects.toThrow('it removes nothing');
    await expect(tessera.filterTexture(texture, { lowPass: 0.1, highPass: 0.2 })).rejects.toThrow('must be below');
    await expect(tessera.filterTexture({ ...texture, index: 1 }, { lowPass: 0.1 })).rejects.toThrow('no texture 1');
  });
});

test('bars finer than the pixels alias strongly, and a smooth picture hardly', async () => {
  const view = { camera: 'viewport', width: 64, height: 64 };
  await open('smooth.png', png(grid(SIDE, (x, y) => 128 + wave(0.03, 0.02, 80)(x, y))));
  tessera.setCamera({ ...FRONT, position: [0, 0.5, 0.4] });
  expect(await tessera.aliasing(view)).toMatchObject({ verdict: 'none', factor: 3 });
  workbench.history.reset();
  const bars = Array.from({ length: 66 }, (_, bar) => {
    const [left, right] = [bar / 72 - 0.45, (bar + 0.5) / 72 - 0.45];
    return `v ${left} 0 0\nv ${right} 0 0\nv ${right} 1 0\nv ${left} 1 0\nf -4 -3 -2 -1\n`;
  });
  await open('bars.obj', bars.join(''));
  tessera.setCamera({ ...FRONT, position: [0, 0.5, 0.35] });
  const { verdict, frequencies, aliasedPower } = await tessera.aliasing(view);
  expect(verdict).toBe('strong');
  // The bars have 0.7875 cycles to a pixel, which folds back to 0.2125.
  // Rings are compared by their whole energy: per bin, the fifth harmonic's small ring at 0.0625 is the stronger.
  const energies = aliasedPower.map((power, ring) => power * frequencies[ring]);
  expect(frequencies[energies.indexOf(Math.max(...energies))]).toBeCloseTo(0.2125, 1);
});

test('a damaged picture is refused by name', async () => {
  const cut = (await png(grid(SIDE, () => 0))).slice(0, 30);
  await expect(open('cut.png', cut)).rejects.toThrow('cut.png: the picture is damaged');
  workbench.session.setState({ alerts: [] });
});
