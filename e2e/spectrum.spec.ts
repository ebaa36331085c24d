import { readFile } from 'node:fs/promises';
import { PNG } from 'pngjs';
import { test as cliTest } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';
import { boxObj, readPng } from './cli/files.ts';
import { expect, test } from './page/fixtures.ts';

const DEGREES = 30;
const STRIPES = { fx: 0.25, fy: -0.125 };

/** Bars half a unit wide and one unit apart, in the plane z = 0. */
function gratingObj() {
  const [cos, sin] = [Math.cos((DEGREES * Math.PI) / 180), Math.sin((DEGREES * Math.PI) / 180)];
  const corner = (across, along) => `v ${across * cos - along * sin} ${across * sin + along * cos} 0\n`;
  let text = '';
  for (let bar = -70; bar < 70; bar++) {
    text += `${corner(bar, -70)}${corner(bar + 0.5, -70)}${corner(bar + 0.5, 70)}${corner(bar, 70)}f -4 -3 -2 -1\n`;
  }
  return text;
}

function stripesPng() {
  const png = new PNG({ width: 64, height: 64 });
  png.data.forEach((_, at) => {
    const turns = STRIPES.fx * ((at >> 2) % 64) + STRIPES.fy * (at >> 8);
    png.data[at] = at % 4 === 3 ? 255 : Math.round(128 + 40 * Math.cos(2 * Math.PI * turns));
  });
  return PNG.sync.write(png);
}

/** From 0 to 1, right of the mean's glow in the middle. */
function brightestPoint({ width, height, data }) {
  let best = { light: -1, x: 0, y: 0 };
  for (let y = 2; y < height - 2; y++) {
    for (let x = Math.round(0.55 * width); x < width - 2; x++) {
      const light = data[4 * (y * width + x) + 1];
      if (light > best.light) best = { light, x: (x + 0.5) / width, y: (y + 0.5) / height };
    }
  }
  return best;
}

test('the Spectrum tab follows the view, filters a picture, and cleans up', async ({ visit }) => {
  // The viewport is then 720 by 280 pixels, which a software GPU transforms quickly.
  const app = await visit({ viewport: { width: 722, height: 602 } });
  const { page } = app;
  const fact = (name) => page.locator('dt', { hasText: name }).locator('+ dd');
  const choose = (name) => page.getByRole('button', { name, exact: true }).click();
  const owners = async () => (await page.evaluate(() => window.tessera.memory())).owners.map(({ owner }) => owner);
  const picture = page.getByRole('img', { name: 'Log modulus' });
  async function hover(x, y) {
    const { width, height } = await picture.boundingBox();
    await picture.hover({ position: { x: x * width, y: y * height } });
  }

  async function expectGrating(periodPx) {
    await app.idle();
    await page.evaluate((period) => {
      const distance = window.tessera.stats().height / 2 / period;
      window.tessera.setCamera({ position: [0, 0, distance], target: [0, 0, 0], fieldOfViewDegrees: 90 });
    }, periodPx);
    await app.idle();
    await page.mouse.move(0, 0);
    const { x, y } = brightestPoint(PNG.sync.read(await picture.screenshot()));
    await hover(x, y);
    expect(Math.abs(parseFloat(await fact('Wavelength').innerText()) / periodPx - 1)).toBeLessThan(0.1);
    expect(Math.abs(parseFloat(await fact('Angle').innerText()) - DEGREES)).toBeLessThan(6);
  }

  await page.getByRole('tab', { name: 'Spectrum' }).click();
  await expect(page.evaluate(() => window.tessera.spectrum())).rejects.toThrow('no viewport has drawn a frame');
  await page.evaluate((text) => window.tessera.open([new File([text], 'grating.obj')]), gratingObj());
  // Dim enough that the bars' harmonics stay below the brightest colour.
  await page.evaluate(() => window.tessera.setSettings({ exposure: -3.5 }));
  await picture.waitFor();

  await test.step('the peak is where the grating puts it, for scripts too, in the whole viewport', async () => {
    await expectGrating(8);
    await page.getByRole('combobox', { name: 'Window' }).selectOption('blackman');
    const { window: used, peaks, width, height } = await page.evaluate(() => window.tessera.spectrum());
    expect(used).toBe('blackman');
    expect(Math.hypot(peaks[0].fx, peaks[0].fy)).toBeCloseTo(1 / 8, 2);
    expect(await page.evaluate(() => window.tessera.stats())).toMatchObject({ width, height });
    await expect(page.evaluate(() => window.tessera.spectrum({ window: 'x' }))).rejects.toThrow('one of hann');
  });

  await test.step('it follows the camera after a resize and a lost device', async () => {
    await page.setViewportSize({ width: 702, height: 602 });
    await page.evaluate(async () => {
      window.gpuSpy.devices[0].destroy();
      await window.gpuSpy.devices[0].lost;
    });
    await expectGrating(4);
    await expect(page.getByRole('tabpanel', { name: 'Spectrum' })).toContainText('702 × ');
  });

  await test.step('a picture becomes the source, and a painted notch takes its stripes until undone', async () => {
    await page.locator('input[type=file]').setInputFiles({ name: 'scan.png', mimeType: '', buffer: stripesPng() });
    await choose('Peaks');
    const peaks = page.getByRole('region', { name: 'Peaks' });
    await expect(peaks).toContainText('3.58 px');
    await choose('Filter');
    await choose('Notch');
    await hover(0.5 - STRIPES.fx, 0.5 - STRIPES.fy);
    await page.mouse.down();
    await page.mouse.up();
    await choose('Apply');
    await app.idle();
    await choose('Save as');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Texture' }).click(),
    ]);
    expect(download.suggestedFilename()).toBe('scan filtered.png');
    expect(new Set((await readPng(await download.path())).data)).toEqual(new Set([128, 255]));
    await choose('Peaks');
    await expect(peaks).toContainText('No wave stands out');
    await app.button('Undo').click();
    await peaks.getByRole('button', { name: '3.58 px' }).click();
    await hover(0.5, 0.5);
    await expect(fact('Wavelength')).toHaveText('3.58 px');
  });

  await test.step('hidden, it holds no memory, and Stats has its times', async () => {
    expect(await owners()).toContain('spectrum');
    await page.getByRole('tab', { name: 'Stats' }).click();
    await expect(page.getByRole('table', { name: 'Spectrum, when last shown' })).toContainText('FFT');
    await app.idle();
    expect(await owners()).not.toContain('spectrum');
  });

  await expect(page.getByRole('alert')).toHaveCount(0);
});

cliTest("the command gives a picture's peaks and radial power, and a view's spectrum", async ({ cli }) => {
  await cli.write({ 'brick.png': stripesPng(), 'box.obj': boxObj() });
  const { peaks, power } = JSON.parse((await runSample(cli, 'docs/reference/cli.md#spectrum'))[0].stdout);
  expect(peaks[0]).toMatchObject(STRIPES);
  const [heading, ...rows] = (await readFile(cli.path('brick.csv'), 'utf8')).trim().split('\n');
  expect(heading).toBe('frequency,power');
  expect(rows[18].split(',').map(Number)).toEqual([18 / 64, expect.closeTo(power[18], 9)]);

  await cli.succeeds('spectrum box.obj --size 32x16 --colors grey -o view.png');
  const view = await readPng(cli.path('view.png'));
  // Frequency zero is in the middle, and nothing is stronger.
  const brightest = Math.max(...view.data.filter((_, i) => i % 4 < 3));
  expect([view.width, view.height, view.at(16, 8)]).toEqual([32, 16, [brightest, brightest, brightest]]);
  expect(view.at(0, 0)[0]).toBeLessThan(brightest / 2);
  await cli.fails('spectrum brick.png --size 32x16 -o a.png', 2, "--size is for a scene's view only");
  await cli.fails('spectrum brick.png -o a.jpg', 2, 'must end in .png or .csv');
});
