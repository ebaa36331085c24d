import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { withoutMetadata } from '../formats/picture/without-metadata.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { exportModel } from './export-model.ts';
import { exportObjects } from './export-objects.ts';
import { groupFiles } from './group-files.ts';
import { describeModel } from './info.ts';
import { openAsset } from './open.ts';
import { bytesOf, CORPUS, corpusFiles, fileOf, open, trianglesOf } from './test-files.ts';

const exported = async (model, format, options) => ({
  path: `a.${format}`,
  blob: await exportModel(model, format, options),
});
const errorsOf = async (file) =>
  (await validateBytes(await bytesOf(file))).issues.messages.filter(({ severity }) => severity === 0);
const cornerColors = ({ primitives: [{ indices, colors }] }) =>
  Array.from(indices, (vertex) => colors.subarray(4 * vertex, 4 * vertex + 4).join());

const COLORED =
  'v 0 0 0 1 0 0\nv 1 0 0 0 0.5 0\nv 0 1 0 0.01 0.02 1\nv 0 0 1 1 1 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n';
const tetrahedron = await open(fileOf('a.obj', COLORED));

test.each(['glb', 'obj', 'ply', '3mf'])('%s keeps vertex colours', async (format) => {
  const back = await open(await exported(tetrahedron, format));
  expect(cornerColors(back)).toEqual(cornerColors(tetrahedron));
  expect(back.materials[0].baseColor).toEqual([1, 1, 1, 1]);
});

test('a material’s colour becomes vertex colours, and the default one does not', async () => {
  const shape = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
  const painted = await open(
    fileOf('a.obj', `mtllib a.mtl\nusemtl m\n${shape}`),
    fileOf('a.mtl', 'newmtl m\nKd 1 0.2 0\n'),
  );
  expect(cornerColors(await open(await exported(painted, 'ply')))[0]).toBe('255,51,0,255');
  expect((await open(await exported(await open(fileOf('a.obj', shape)), 'ply'))).primitives[0].colors).toBeUndefined();
});

test('Draco keeps triangles and colours, beside lines that it cannot hold and a copy that shares the arrays', async () => {
  const lines = await open(fileOf('b.obj', 'v 0 0 0\nv 1 1 1\nl 1 2\n'));
  const tinted = { ...tetrahedron, materials: [{ ...tetrahedron.materials[0], roughness: 0.1 }] };
  const models = [tetrahedron, tinted, lines].map((model) => ({ model, transform: mat4.IDENTITY, streams: [] }));
  const file = { path: 'a.glb', blob: await exportObjects(models, 'glb', { geometry: 'draco' }) };
  expect(await file.blob.text()).toContain('"extensionsRequired":["KHR_draco_mesh_compression"]');
  expect(await errorsOf(file)).toEqual([]);
  const { primitives } = await open(file);
  const corners = (primitive) =>
    cornerColors({ primitives: [primitive] })
      .map(
        (color, i) =>
          `${primitive.positions
            .subarray(3 * primitive.indices[i])
            .slice(0, 3)
            .join()} ${color}`,
      )
      .toSorted();
  expect(primitives.map(({ kind }) => kind)).toEqual(['triangles', 'triangles', 'lines']);
  for (const primitive of primitives.slice(0, 2))
    expect(corners(primitive)).toEqual(corners(tetrahedron.primitives[0]));

  const onlyLines = await exportObjects(models.slice(2), 'glb', { geometry: 'draco' });
  expect(await onlyLines.text()).not.toContain('draco');
});

test('a sheared, mirrored placement is a valid GLB of the same triangles', async () => {
  const transform = mat4.fromColumns([-2, 0, 0], [1, 1, 0], [0, 0, 1], [5, 6, 7]);
  const file = await exported(tetrahedron, 'glb', { transform });
  expect(await errorsOf(file)).toEqual([]);
  expect(trianglesOf(await open(file))).toEqual(
    trianglesOf(await open(await exported(tetrahedron, 'stl', { transform }))),
  );
});

test('a texture’s transform, set and sampler read back', async () => {
  const turn = [2 * Math.cos(1), -2 * Math.sin(1), -3 * Math.sin(1), -3 * Math.cos(1), 0.25, 0.5];
  const use = { image: 0, uvSet: 1, wrap: ['mirror-repeat', 'clamp-to-edge'], filter: 'nearest' };
  const material = { ...tetrahedron.materials[0], unlit: true, baseColorTexture: { ...use, transform: turn } };
  const images = [{ name: 'a', mimeType: 'image/png', bytes: new Uint8Array([0x89, 0x50, 0x4e, 0x47]) }];
  const back = await open(await exported({ ...tetrahedron, materials: [material], images }, 'glb'));
  const transform = turn.map((value) => expect.closeTo(value, 9));
  expect(back.materials[0]).toMatchObject({ unlit: true, baseColorTexture: { ...use, transform } });
  expect(back.primitives[0].uvs).toHaveLength(2);
});

describe.skipIf(!CORPUS)('real files', () => {
  test.each(['gltf', 'formats'])('those in %s export as valid GLBs that read back', async (folder) => {
    for (const asset of (await groupFiles(await corpusFiles(`data/mesh/${folder}`))).assets) {
      const model = await openAsset(asset);
      const file = await exported(model, 'glb');
      expect(await errorsOf(file), asset.name).toEqual([]);
      const images = await Promise.all(
        model.images.map(async ({ bytes }) => ({ bytes: await withoutMetadata(bytes) })),
      );
      const [before, after] = [{ ...model, images }, await open(file)].map((each) => {
        const { triangles, points, mesh } = describeModel(each);
        const looks = each.placements.map(({ primitive }) => {
          const { uvs = [], material } = each.primitives[primitive];
          const { baseColor, baseColorTexture: texture, alphaMode } = each.materials[material];
          return [baseColor, alphaMode, texture && [uvs[0]?.slice(0, 8), each.images[texture.image].bytes.length]];
        });
        return {
          triangles,
          points,
          area: mesh?.area.toPrecision(4),
          looks: looks.map((look) => JSON.stringify(look)).sort(),
        };
      });
      expect(after, asset.name).toEqual(before);
    }
  });
});
