import { expect, test } from '@playwright/test';
import { PNG } from 'pngjs';

const PERIOD_PX = 8;
const DEGREES = 30;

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

test.use({ viewport: { width: 1400, height: 640 }, colorScheme: 'dark' });

test('the Spectrum tab finds a grating, follows the view, and cleans up', async ({ page }) => {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.addInitScript(() => {
    const { createShaderModule } = Object.getOwnPropertyDescriptors(GPUDevice.prototype);
    window.fftKernels = 0;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      window.lastDevice = this;
      if (descriptor.label?.startsWith('fft/') && descriptor.code.includes('fn load')) window.fftKernels++;
      return createShaderModule.value.call(this, descriptor);
    };
  });
  const idle = () => page.evaluate(() => window.tessera.idle());
  const fact = (name) => page.locator('dt', { hasText: name }).locator('+ dd');
  const owners = async () => (await page.evaluate(() => window.tessera.memory())).owners.map(({ owner }) => owner);
  const picture = page.getByRole('img', { name: 'Log modulus' });

  async function showGrating(periodPx) {
    await idle();
    await page.evaluate((period) => {
      const distance = window.tessera.stats().height / 2 / period;
      window.tessera.setCamera({ position: [0, 0, distance], target: [0, 0, 0], fieldOfViewDegrees: 90 });
    }, periodPx);
    await idle();
  }

  async function expectPeak(periodPx) {
    await page.mouse.move(0, 0);
    const { x, y } = brightestPoint(PNG.sync.read(await picture.screenshot()));
    const { width, height } = await picture.boundingBox();
    await picture.hover({ position: { x: x * width, y: y * height } });
    await expect(fact('Wavelength')).toContainText('px');
    expect(Math.abs(parseFloat(await fact('Wavelength').innerText()) / periodPx - 1)).toBeLessThan(0.1);
    expect(Math.abs(parseFloat(await fact('Angle').innerText()) - DEGREES)).toBeLessThan(6);
  }

  await page.goto('/');
  await page.getByRole('tab', { name: 'Spectrum' }).click();
  await expect(page.evaluate(() => window.tessera.spectrum())).rejects.toThrow('no viewport has drawn a frame');
  await page.evaluate((text) => window.tessera.open([new File([text], 'grating.obj')]), gratingObj());
  // Dim enough that the bars' harmonics stay below the brightest colour.
  await page.evaluate(() => window.tessera.setSettings({ exposure: -3.5 }));
  await picture.waitFor();

  await test.step('the peak is where the grating puts it, and moves with the camera', async () => {
    for (const periodPx of [PERIOD_PX / 2, PERIOD_PX]) {
      await showGrating(periodPx);
      await expectPeak(periodPx);
    }
  });

  await test.step('scripts get the same spectrum, under the chosen window', async () => {
    const hann = await page.evaluate(() => window.tessera.spectrum());
    const peak = hann.power.indexOf(Math.max(...hann.power.slice(3)));
    expect(Math.abs(hann.frequencies[peak] - 1 / PERIOD_PX)).toBeLessThan(hann.frequencies[1]);
    await expect(fact('Crop')).toHaveText(`${hann.width} × ${hann.height} px`);
    await page.mouse.move(0, 0);
    const before = await picture.screenshot();
    await page.getByRole('button', { name: 'None' }).click();
    await idle();
    expect((await picture.screenshot()).equals(before)).toBe(false);
    expect((await page.evaluate(() => window.tessera.spectrum())).window).toBe('none');
    await page.getByRole('button', { name: 'Hann' }).click();
    await expect(page.evaluate(() => window.tessera.spectrum({ window: 'x' }))).rejects.toThrow('"hann" or "none"');
  });

  await test.step('a resize ends with a new crop', async () => {
    const [crop, compiled] = [await fact('Crop').innerText(), await page.evaluate(() => window.fftKernels)];
    await page.setViewportSize({ width: 1340, height: 680 });
    await expect(fact('Crop')).not.toHaveText(crop);
    await showGrating(PERIOD_PX);
    await expectPeak(PERIOD_PX);
    expect(await page.evaluate(() => window.fftKernels)).toBe(compiled + 1);
  });

  await test.step('it comes back after a lost device', async () => {
    await page.evaluate(async () => {
      window.lastDevice.destroy();
      await window.lastDevice.lost;
    });
    await showGrating(PERIOD_PX / 2);
    await expectPeak(PERIOD_PX / 2);
  });

  await test.step('hidden, it holds no memory, and Stats has its times', async () => {
    expect(await owners()).toContain('spectrum');
    await page.getByRole('tab', { name: 'Stats' }).click();
    await expect(page.getByRole('table', { name: 'Spectrum, when last shown' })).toContainText('FFT');
    await showGrating(PERIOD_PX);
    expect(await owners()).not.toContain('spectrum');
  });

  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(errors).toEqual([]);
});
