import { mkdir, writeFile } from 'node:fs/promises';
import { lookAt } from '../src/geometry/cameras/camera.ts';
import { captureFiles } from './cli/capture.ts';
import { COARSE, expect, test } from './page/fixtures.ts';

test.use(COARSE);

test('the Fit panel trains a capture again in blocks, and the result outlasts a reload', async ({ visit }) => {
  const workbench = await visit();
  const { page, button } = workbench;
  await page.evaluate(
    async (files) => {
      const given = files.map(([path, bytes]) => ({ path, blob: new Blob([Uint8Array.from(bytes)]) }));
      await window.tessera.fit(given, { steps: 40, holdout: 4, budget: 400, shDegree: 0 });
    },
    Object.entries(captureFiles('toy')).map(([path, content]) => [path, [...Buffer.from(content)]]),
  );
  await page.getByRole('tab', { name: 'Fit' }).click();
  await page.getByLabel('Large site').selectOption({ label: 'In 2 blocks' });
  await button('Fit again').click();
  await expect.poll(async () => (await workbench.nodes()).length, { timeout: 200_000 }).toBe(2);
  await workbench.idle();
  const nodes = await workbench.nodes();
  expect(nodes.map(({ visible }) => visible)).toEqual([false, true]);
  expect(nodes[1].info.splats).toBeGreaterThan(0);

  await page.reload();
  await page.waitForFunction(() => window.tessera);
  await workbench.idle();
  expect((await workbench.nodes())[1].info.splats).toBe(nodes[1].info.splats);
});

/** Runs in the page. Opens 400 m of hills and flat-roofed houses as a million splats, and returns a tenth of them as points. */
async function openGround() {
  const [side, columns] = [1000, 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'];
  const hash = (x, z, seed) => Math.abs((Math.sin(127.1 * x + 311.7 * z + 74.7 * seed) * 43_758.545) % 1);
  const [rows, points] = [new Float32Array(14 * side * side), []];
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [0.4 * (i % side) - 200, 0.4 * Math.floor(i / side) - 200];
    const patch = (size, seed) => hash(Math.floor(x / size), Math.floor(z / size), seed) - 0.5;
    const y = 5 * Math.sin(x / 30) * Math.cos(z / 23) + (patch(8, 9) > 0.35 ? 1 : 0);
    const colour = [1, 2, 3].map((seed) => 1.5 * patch(8, seed) + patch(2, 4) + 0.6 * patch(0.8, 5));
    rows.set([x, y, z, ...colour, 4, -1.2, -2, -1.2, 1, 0, 0, 0], 14 * i);
    if (hash(x, z, 7) < 0.1) points.push(x, y, z);
  }
  const ply = (names, values) => {
    const properties = names.map((name) => `property float ${name}\n`).join('');
    const vertices = `element vertex ${values.length / names.length}\n${properties}`;
    return new Blob([`ply\nformat binary_little_endian 1.0\n${vertices}end_header\n`, values]);
  };
  await window.tessera.open([new File([ply(columns.split(' '), rows)], 'ground.ply')], { keepCoordinates: true });
  window.sitePoints = ply(['x', 'y', 'z'], Float32Array.from(points));
}

test('a site of 2,000 photos trains in blocks within 2 GB', async ({ page }, { outputDir }) => {
  test.skip(process.env.TESSERA_GPU !== 'hardware', 'needs TESSERA_GPU=hardware');
  test.setTimeout(600_000);
  await page.goto('/headless.html?limits=default');
  await page.evaluate(() => window.tesseraReady);
  await page.evaluate(openGround);
  const poses = Array.from({ length: 2000 }, (_, i) => {
    const [x, z] = [6.4 * (i % 50) - 160, 8 * Math.floor(i / 50) - 160];
    return [...lookAt([x, 45, z], [x + 15 * Math.cos(2.4 * i), 0, z + 15 * Math.sin(2.4 * i)], [0, 1, 0])];
  });
  const { png, ...report } = await page.evaluate(async (poses) => {
    const [{ tessera }, lens] = [window, { width: 800, height: 600, fx: 800, fy: 800, near: 0.2 }];
    const [photos, frames] = [[], []];
    for (const [i, worldFromView] of poses.entries()) {
      const { pixels } = await tessera.render({ camera: { ...lens, worldFromView } });
      const [canvas, path] = [new OffscreenCanvas(lens.width, lens.height), `images/${String(i).padStart(4, '0')}.jpg`];
      const picture = new ImageData(new Uint8ClampedArray(pixels), lens.width);
      canvas.getContext('2d', { willReadFrequently: true }).putImageData(picture, 0, 0);
      photos.push({ path: `site/${path}`, blob: await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 }) });
      const rows = [0, 1, 2, 3].map((row) => [1, -1, -1, 1].map((sign, at) => sign * worldFromView[4 * at + row]));
      frames.push({ file_path: path, transform_matrix: rows });
    }
    await window.tesseraReset();
    const transforms = new Blob([JSON.stringify({ fl_x: lens.fx, ply_file_path: 'points.ply', frames })]);
    const files = [...photos, { path: 'site/transforms.json', blob: transforms }];
    files.push({ path: 'site/points.ply', blob: window.sitePoints });
    const options = { blocks: 9, quality: 'draft', holdout: 32, shDegree: 0, keepCoordinates: true };
    const fitted = await tessera.fit(files, options);
    const peakBytes = (await window.tesseraSite()).peakBytes();
    const camera = { ...lens, worldFromView: poses[1025].with(13, 200) };
    const bytes = await (await tessera.renderPng({ camera, detail: 'view' })).png.bytes();
    return { ...fitted, peakBytes, png: bytes.toBase64() };
  }, poses);
  console.log(JSON.stringify(report));
  await mkdir(outputDir, { recursive: true });
  await writeFile(`${outputDir}/site.png`, png, 'base64');
  expect(report.peakBytes).toBeLessThan(2e9);
  expect(report.psnr).toBeGreaterThan(25);
});
