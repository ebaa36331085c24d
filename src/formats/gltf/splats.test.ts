import { expect, test } from 'vitest';
import { SH_DC } from '../../geometry/splats/splats.ts';
import { describeModel } from '../../ops/info.ts';
import { fileOf, open, refusal, splatsOf } from '../../ops/test-files.ts';

const DRAFT = { POSITION: [1, 2, 3], _SCALE: [1, 2, 4], _ROTATION: [0, 0, 0, 1], COLOR_0: [1, 0.5, 0.21404, 0.25] };

function oneSplat(values, { nodes = [{ mesh: 0 }], settings = {} } = {}) {
  const columns = Object.values(values);
  const json = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_gaussian_splatting'],
    extensionsRequired: ['KHR_gaussian_splatting'],
    buffers: [{ uri: 'a.bin', byteLength: 16 * columns.length }],
    bufferViews: columns.map((_, i) => ({ buffer: 0, byteOffset: 16 * i, byteLength: 16 })),
    accessors: columns.map(({ length }, bufferView) => ({
      bufferView,
      componentType: 5126,
      count: 1,
      type: `VEC${length}`,
    })),
    meshes: [
      {
        primitives: [
          {
            mode: 0,
            attributes: Object.fromEntries(Object.keys(values).map((name, i) => [name, i])),
            extensions: { KHR_gaussian_splatting: settings },
          },
        ],
      },
    ],
    nodes,
  };
  const floats = Float32Array.from(columns.flatMap((column) => [...column, 0].slice(0, 4)));
  return [fileOf('a.gltf', JSON.stringify(json)), fileOf('a.bin', floats)];
}

const near = (values) => values.map((value) => expect.closeTo(value, 3));

test("a draft's attributes are read, under their nodes, and turned to the trainers' axes", async () => {
  const nodes = [{ mesh: 0, scale: [2, 2, 2], translation: [10, 0, 0] }, { mesh: 0 }, { mesh: 0, scale: [0, 0, 0] }];
  const { positions, logScales, opacities, dc } = await splatsOf(...oneSplat(DRAFT, { nodes }));
  expect(positions).toEqual([-12, -4, 6, -1, -2, 3]);
  expect(logScales.map(Math.exp)).toEqual(near([2, 4, 8, 1, 2, 4]));
  expect(opacities).toEqual([0.25, 0.25]);
  expect(dc.slice(0, 2)).toEqual(near([0.5 / SH_DC, 0]));
  expect(describeModel(await open(...oneSplat(DRAFT)))).toMatchObject({ splats: 1, points: 0, warnings: [] });
});

test('linear colours are brought to the display', async () => {
  const { dc } = await splatsOf(...oneSplat(DRAFT, { settings: { colorSpace: 'lin_rec709_display' } }));
  expect(dc[2]).toBeCloseTo(0, 3);
});

test('faults', async () => {
  const { _SCALE, ...rest } = DRAFT;
  expect(await refusal(...oneSplat(rest))).toBe('a.gltf: its splats have no SCALE');
  const settings = { extensions: { KHR_gaussian_splatting_compression_spz_2: { bufferView: 0 } } };
  expect(await refusal(...oneSplat(DRAFT, { settings }))).toMatch(/its splats are compressed by an extension/);
});
