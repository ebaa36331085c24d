import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { exportModel } from '../../ops/export-model.ts';
import { open } from '../../ops/test-files.ts';
import { writePng } from '../png/write.ts';
import { readContainer } from './container.ts';
import { floats, gltf, meshOf, TRIANGLE } from './test-gltf.ts';

const png = await writePng({ width: 1, height: 1, pixels: Uint8Array.of(1, 2, 3, 4) });
const PICTURES = {
  images: [{ uri: `data:;base64,${Buffer.from(await png.arrayBuffer()).toString('base64')}` }],
  textures: [{ source: 0 }],
};
const MAP = { index: 0 };

/** The JSON of the export of a triangle with these extensions. u runs along its +y, and v along its +x. */
async function exported(extensions, { transform, nodes = [{ mesh: 0 }] } = {}) {
  const mesh = meshOf({ material: 0, attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 } });
  const accessors = [
    floats('VEC3', ...TRIANGLE),
    floats('VEC3', ...TRIANGLE.map(() => [0, 0, 1])),
    floats('VEC2', 0, 0, 0, 1, 1, 0),
  ];
  const model = await open(gltf({ ...mesh, ...PICTURES, nodes, materials: [{ extensions }] }, accessors));
  const glb = new Uint8Array(await (await exportModel(model, 'glb', { transform })).arrayBuffer());
  expect((await validateBytes(glb)).issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
  return { glb, json: (await readContainer(new Blob([glb]))).json };
}

const GLASS = {
  KHR_materials_transmission: { transmissionFactor: 1 },
  KHR_materials_volume: {
    thicknessFactor: 0.1,
    thicknessTexture: MAP,
    attenuationDistance: 2,
    attenuationColor: [0.2, 0.9, 0.4],
  },
};

/** What the thickest part passes, as a viewer works it out. */
function passed({ materials, nodes }) {
  const { thicknessFactor, attenuationDistance, attenuationColor } = materials[0].extensions.KHR_materials_volume;
  const [scale] = nodes.find(({ mesh }) => mesh === 0).scale ?? [1];
  return attenuationColor.map((share) => share ** ((thicknessFactor * scale) / attenuationDistance));
}
const passing = (thickness) => [0.2, 0.9, 0.4].map((share) => expect.closeTo(share ** (thickness / 2), 6));

test('glass keeps its thickness, and its tint when the export scales it', async () => {
  for (const size of [1, 0.001]) {
    const { json } = await exported(GLASS, { transform: mat4.compose([0, 0, 0], [0, 0, 0, 1], [size, size, size]) });
    expect(json.materials[0].extensions.KHR_materials_volume).toMatchObject({
      thicknessFactor: 0.1,
      thicknessTexture: MAP,
    });
    expect(passed(json)).toEqual(passing(0.1));
  }
});

test('glass grows thicker with a transform that goes into its vertices', async () => {
  const sheared = mat4.fromColumns([3, 0, 0], [1, 3, 0], [0, 0, 3], [0, 0, 0]);
  expect(passed((await exported(GLASS, { nodes: [{ mesh: 0, matrix: sheared }] })).json)).toEqual(passing(0.3));
});

const EFFECTS = {
  KHR_materials_specular: {
    specularFactor: 0.5,
    specularTexture: MAP,
    specularColorFactor: [2, 0.2, 0.2],
    specularColorTexture: MAP,
  },
  KHR_materials_sheen: {
    sheenColorFactor: [0, 0.5, 1],
    sheenColorTexture: MAP,
    sheenRoughnessFactor: 0.4,
    sheenRoughnessTexture: MAP,
  },
  KHR_materials_iridescence: {
    iridescenceFactor: 0.7,
    iridescenceTexture: MAP,
    iridescenceIor: 1.8,
    iridescenceThicknessMinimum: 50,
    iridescenceThicknessMaximum: 600,
    iridescenceThicknessTexture: MAP,
  },
  KHR_materials_anisotropy: { anisotropyStrength: 0.8, anisotropyRotation: 1, anisotropyTexture: MAP },
};

test('specular colour, sheen, iridescence and anisotropy keep every factor and texture', async () => {
  expect((await exported(EFFECTS)).json.materials[0].extensions).toEqual(EFFECTS);
});

test('an anisotropic surface gets tangents along u, with their bitangents up the texture', async () => {
  const document = await new NodeIO().registerExtensions(ALL_EXTENSIONS).readBinary((await exported(EFFECTS)).glb);
  const tangents = document.getRoot().listMeshes()[0].listPrimitives()[0].getAttribute('TANGENT');
  // Up the texture is -x, which is the normal's cross product with +y.
  expect(tangents.getElement(1, [])).toEqual([0, 1, 0, 1].map((value) => expect.closeTo(value)));
});
