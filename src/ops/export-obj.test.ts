import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { floats, gltf, meshOf, TRIANGLE } from '../formats/gltf/test-gltf.ts';
import { decodePicture } from '../formats/picture/decode.ts';
import { writePng } from '../formats/png/write.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { lostIn } from './export-losses.ts';
import { exportObjects } from './export-objects.ts';
import { fileOf, open, trianglesOf } from './test-files.ts';

const fixture = (name) => open(fileOf(name, readFileSync(new URL(`gltf-export/fixtures/${name}`, import.meta.url))));
const [assembly, features] = await Promise.all(['assembly.gltf', 'features.gltf'].map(fixture));
const picture = {
  path: 'p.png',
  blob: await writePng({ width: 1, height: 1, pixels: Uint8Array.of(255, 255, 0, 255) }),
};

async function exported(models, { stem = '', transform = mat4.IDENTITY, quads = false } = {}) {
  const files = [];
  const objects = models.map((model, index) => ({ name: `object ${index}`, model, transform, streams: [] }));
  const blob = await exportObjects(objects, 'obj', {
    quads,
    sideFiles: !stem ? undefined : { stem, add: (more) => files.push(...more) },
  });
  const text = await blob.text();
  return {
    files: [{ path: 'out.obj', blob }, ...files],
    text,
    outline: text.match(/^([og] .*|usemtl .*|f(?= ))/gm).join(),
  };
}

test('a lone OBJ names its objects and their parts, and has no MTL', async () => {
  const { outline, text } = await exported([assembly, assembly]);
  expect(outline).toBe([0, 1].map((index) => `o object_${index},g WheelLeft,f,g WheelRight,f`).join());
  expect(text).not.toContain('mtllib');
});

test("an OBJ's own groups come back, whatever its materials and polygons", async () => {
  const faces = 'o lid\nusemtl a\nf 1 2 3 4\ng hinge #1\nf 1 2 3\nusemtl b\nf 1 3 4\n';
  const source = fileOf('a.obj', `mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n${faces}`);
  const model = await open(source, fileOf('a.mtl', 'newmtl a\nKd 1 0.5 0\nPm 1\nPr 0.25\nnewmtl b\nd 0.5\nKe 0 0 1'));
  const { outline, files } = await exported([model], { stem: 'my lid' });
  expect(outline).toBe('o object_0,usemtl a,g lid,f,f,usemtl a,g hinge_1,f,usemtl b,g hinge_1,f');
  expect(files.map(({ path }) => path)).toEqual(['out.obj', 'my_lid.mtl']);
  const rounded = ({ materials }) =>
    JSON.stringify(materials, (_, value) => (typeof value === 'number' ? value.toFixed(4) : value));
  expect(rounded(await open(...files))).toBe(rounded(model));
});

test('a mirrored, tinted and shifted texture comes back as it looked', async () => {
  const baseColorTexture = { index: 0, extensions: { KHR_texture_transform: { offset: [0.5, 0.25], scale: [2, 2] } } };
  const json = {
    ...meshOf({ attributes: { POSITION: 0, TEXCOORD_0: 1, NORMAL: 2 }, material: 0 }),
    materials: [
      { name: 'x\nmap_Kd y', pbrMetallicRoughness: { baseColorTexture, baseColorFactor: [0.2159, 1, 1, 1] } },
    ],
    textures: [{ source: 0 }],
    images: [{ uri: 'p.png' }],
  };
  const arrays = [
    floats('VEC3', ...TRIANGLE),
    floats('VEC2', 0, 0, 1, 0, 0, 1),
    floats('VEC3', 0, 0, 1, 0, 0, 1, 0, 0, 1),
  ];
  const model = await open(gltf(json, arrays), picture);
  const transform = mat4.compose([0, 0, 0], [0, 0, 0, 1], [1, 1, -1]);
  const { files } = await exported([model, model], { stem: 'a', transform });
  expect(files.map(({ path }) => path)).toEqual(['out.obj', 'a.mtl', 'a-texture-1.png']);
  const back = await open(...files);
  expect([back.warnings, back.materials.map(({ name }) => name)]).toEqual([[], ['x_map_Kd_y', 'x_map_Kd_y_2']]);
  expect(trianglesOf(back)[1]).toEqual([TRIANGLE[0], TRIANGLE[2], TRIANGLE[1]]);
  expect([...back.primitives[1].uvs[0]]).toEqual([0.5, 0.25, 0.5, 2.25, 2.5, 0.25]);
  expect([...back.primitives[1].normals.subarray(0, 3)]).toEqual([0, 0, -1]);
  expect([...(await decodePicture(back.images[0])).pixels]).toEqual([128, 255, 0, 255]);
});

test('the seams of a solid share their positions', async () => {
  const { text } = await exported([features], { stem: 'a' });
  expect([/^v /gm, /^vn /gm, /^f /gm].map((line) => text.match(line).length)).toEqual([16, 48, 24]);
});

test('quads stay quads, with their normals', async () => {
  const { text } = await exported([features], { stem: 'a', quads: true });
  expect(text.match(/^f( \d+\/\d+\/\d+){4}$/gm)).toHaveLength(12);
});

test('a model without materials gets no MTL', async () => {
  expect((await exported([await open(gltf())], { stem: 'a' })).files).toHaveLength(1);
});

describe('what is left out', () => {
  const always = ['lights', 'cameras'];
  const ofLooks = ['surface finish', 'transparency', ...always];
  test.each([
    ['glb', {}, []],
    ['stl', { samplesTextures: true }, ['the names of parts', 'textures', ...ofLooks]],
    ['ply', { samplesTextures: true }, ['the names of parts', 'texture detail between vertices', ...ofLooks]],
    ['obj', {}, ['textures', ...ofLooks]],
    ['obj', { withMtl: true }, ['some texture maps', 'glass', 'iridescence', ...always]],
  ])('of a %s with %o is listed', (format, options, losses) => {
    expect(lostIn(format, [features], options)).toEqual(losses);
  });

  test('is nothing for a bare shape, and its lines if it has some', async () => {
    const shape = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
    expect(lostIn('stl', [await open(fileOf('a.obj', shape))])).toEqual([]);
    expect(lostIn('stl', [await open(fileOf('a.obj', shape, 'l 1 2'))])).toEqual(['lines']);
  });
});
