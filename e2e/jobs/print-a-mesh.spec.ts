import { readFile, stat } from 'node:fs/promises';
import { NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { strFromU8, unzipSync } from 'fflate';
import manifold from 'manifold-3d';
import { expect, test } from '../page/fixtures.ts';
import { hideCanvases } from '../page/no-viewport.ts';
import { boxObj, write } from '../page/scene-files.ts';
import { texturedFile } from './files.ts';

/** Without the product's own reader. It throws unless the mesh is a closed solid. */
async function solidIn(path: string) {
  const xml = strFromU8(unzipSync(await readFile(path))['3D/3dmodel.model']);
  expect(xml).toContain('unit="millimeter"');
  const triples = (pattern: RegExp) => [...xml.matchAll(pattern)].flatMap((match) => match.slice(1).map(Number));
  const module = await manifold();
  module.setup();
  const vertProperties = Float32Array.from(triples(/<vertex x="(.*?)" y="(.*?)" z="(.*?)"/g));
  const triVerts = Uint32Array.from(triples(/<triangle v1="(.*?)" v2="(.*?)" v3="(.*?)"/g));
  return new module.Manifold(new module.Mesh({ numProp: 3, vertProperties, triVerts }));
}

const sidesOf = (outline: number[][]) =>
  [0, 1].map(
    (axis) => Math.max(...outline.map((point) => point[axis])) - Math.min(...outline.map((point) => point[axis])),
  );

test('an open mesh becomes a hollow 3MF, 80 mm tall with a 2 mm wall, and a textured model a light GLB', async ({
  visit,
}) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;

  await test.step('print', async () => {
    await app.drop(write('figure.obj', boxObj([0, 0, 0], [0.24, 1.6, 0.2]).replace(/f .*\n$/, '')));
    await app.button('Remesh').click();
    await app.idle();
    await expect(page.getByRole('row', { name: 'Watertight No Yes' })).toBeVisible();
    await expect(page.getByRole('textbox', { name: 'Height, mm' })).toHaveValue('100');
    await app.type('Height, mm', 80);
    await page.getByRole('switch', { name: 'Hollow' }).check();
    await expect(page.getByRole('textbox', { name: 'Wall, mm' })).toHaveValue('2');
    await app.type('Resolution', 80);
    await app.button('Apply').click();
    await app.idle();

    await app.button('Export').click();
    await app.button('3MF').click();
    await expect(page.getByRole('textbox', { name: 'Size, mm Z' })).toHaveValue('80');
    const path = await app.download('Download 3MF');
    const solid = await solidIn(path);
    const { min, max } = solid.boundingBox();
    expect(max[2] - min[2]).toBeCloseTo(80, 3);
    // Halfway up it is a tube of 12 by 10 mm, and a drain joins its inside to its outside.
    const [outside, inside] = solid
      .slice((min[2] + max[2]) / 2)
      .toPolygons()
      .map(sidesOf)
      .sort(([a], [b]) => b - a);
    expect([outside, inside].flat()).toEqual([12, 10, 8, 6].map((side) => expect.closeTo(side, 1)));
    expect(solid.decompose()).toHaveLength(1);

    await expect(page.getByText('At this size its wall')).toBeHidden();
    await app.type('Size, mm Z', 60);
    await expect(page.getByText('At this size its wall is 1.5 mm thick')).toBeVisible();

    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'New', exact: true }).click();
    await app.drop(path);
    await app.row().click();
    await expect(page.getByRole('tabpanel', { name: 'Object' })).toContainText(/× 80 × [\d.]+ mm/);
  });

  await test.step('lighten', async () => {
    const source = await texturedFile(640);
    await app.drop(source);
    await app.row('sheets.glb').click();
    await app.type('Faces', 1000);
    await app.button('Simplify to').click();
    await expect(app.row('sheets (simplified)')).toHaveAttribute('aria-selected', 'true');
    await app.button('Export').click();
    await app.button('GLB').click();
    await app.choose('Geometry', 'Compressed by Draco');
    await app.choose('Textures', 'JPEG, up to 512 px');
    const path = await app.download('Download GLB');
    await expect(page.getByRole('status').filter({ hasText: 'Saved sheets (simplified).glb' })).toContainText('kB');
    expect((await stat(path)).size).toBeLessThan((await stat(source)).size / 3);

    const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
    io.registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule() });
    const root = (await io.read(path)).getRoot();
    expect(root.listExtensionsRequired()).toHaveLength(1);
    const parts = root.listMeshes().flatMap((mesh) => mesh.listPrimitives());
    const faces = parts.reduce((sum, part) => sum + part.getIndices().getCount() / 3, 0);
    expect(faces).toBeGreaterThan(900);
    expect(faces).toBeLessThanOrEqual(1000);
    for (const part of parts) {
      const [positions, uvs] = ['POSITION', 'TEXCOORD_0'].map((name) => part.getAttribute(name).getArray());
      expect(Math.max(...uvs.map((uv, i) => Math.abs(uv - positions[3 * (i >> 1) + 2 * (i & 1)])))).toBeLessThan(1e-3);
      expect(part.getMaterial().getBaseColorTexture().getSize()).toEqual([512, 512]);
    }
  });
  await expect(page.getByRole('alert')).toHaveCount(0);
});
