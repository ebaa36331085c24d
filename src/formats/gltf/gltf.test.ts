import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { describe, expect, test } from 'vitest';
import { describeModel } from '../../ops/info.ts';
import { materialStudy } from '../../ops/samples/material-study.ts';
import { bytesOf, fileOf, open, PNG_START, refusal, trianglesOf } from '../../ops/test-files.ts';
import { floats, gltf, meshOf, TRIANGLE } from './test-gltf.ts';

const SQUARE = [...TRIANGLE, [2, 3, 0]];

test.each([
  [0, 'points', []],
  [1, 'lines', [0, 1, 2, 3]],
  [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 0]],
  [3, 'lines', [0, 1, 1, 2, 2, 3]],
  [4, 'triangles', [0, 1, 2]],
  [5, 'triangles', [0, 1, 2, 1, 3, 2]],
  [6, 'triangles', [0, 1, 2, 0, 2, 3]],
])('primitive mode %i', async (mode, kind, indices) => {
  const { primitives } = await open(gltf(meshOf({ mode }), [floats('VEC3', ...SQUARE)]));
  expect(primitives).toMatchObject([{ kind, indices: new Uint32Array(indices) }]);
});

test('nested transforms far out, a mirror, and nodes outside the scene', async () => {
  const nodes = [{ translation: [5e6 + 0.125, 0, 0], children: [1] }, { scale: [-1, 1, 1], mesh: 0 }, { mesh: 0 }];
  expect(trianglesOf(await open(gltf({ nodes })))).toEqual([
    [
      [5e6 + 0.125, 0, 0],
      [5e6 + 0.125, 3, 0],
      [5e6 - 1.875, 0, 0],
    ],
  ]);
});

test('instances share one primitive', async () => {
  const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1, ROTATION: 2 } } };
  const accessors = [
    floats('VEC3', ...TRIANGLE),
    floats('VEC3', 0, 0, 1, 0, 0, 2),
    floats('VEC4', 0, 0, 0, 1, 0, 0, 1, 0),
  ];
  const model = await open(gltf({ nodes: [{ mesh: 0, scale: [2, 2, 2], extensions }] }, accessors));
  expect(model.primitives).toHaveLength(1);
  expect(trianglesOf(model).map((triangle) => triangle[1])).toEqual([
    [4, 0, 2],
    [-4, 0, 4],
  ]);
});

test('quantised, interleaved positions and linear colours', async () => {
  const array = new Int16Array([0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9]);
  const accessors = [
    { type: 'VEC3', array, count: 3, normalized: true, byteStride: 8 },
    floats('VEC3', ...Array(9).fill(0.214)),
  ];
  const model = await open(gltf(meshOf({ attributes: { POSITION: 0, COLOR_0: 1 } }), accessors));
  expect(trianglesOf(model)).toEqual([
    [
      [0, 0, 0],
      [1, 0, 0],
      [0, -1, 0],
    ],
  ]);
  expect([...model.primitives[0].colors.subarray(0, 4)]).toEqual([127, 127, 127, 255]);
  expect(model.materials[0].baseColor).toEqual([1, 1, 1, 1]);
});

test('a sparse accessor', async () => {
  const sparse = { count: 1, indices: { bufferView: 1, componentType: 5121 }, values: { bufferView: 2 } };
  const accessors = [
    { ...floats('VEC3', ...TRIANGLE), sparse },
    { type: 'SCALAR', array: new Uint8Array([2]) },
    floats('VEC3', 7, 8, 9),
  ];
  expect(trianglesOf(await open(gltf({}, accessors)))).toEqual([[TRIANGLE[0], TRIANGLE[1], [7, 8, 9]]]);
});

test("morphs take the node's weights, or else the mesh's", async () => {
  const json = {
    ...meshOf({ targets: [{ POSITION: 1 }] }, { weights: [0.5] }),
    nodes: [{ mesh: 0 }, { mesh: 0, weights: [1] }],
    scenes: [],
  };
  const model = await open(gltf(json, [floats('VEC3', ...TRIANGLE), floats('VEC3', 0, 0, 4, 0, 0, 0, 0, 0, 0)]));
  expect(trianglesOf(model).map(([first]) => first[2])).toEqual([2, 4]);
});

test('a skin follows its joints, and not its own node', async () => {
  const moved = (z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, z, 1];
  const json = {
    ...meshOf({ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } }),
    nodes: [
      { mesh: 0, skin: 0, translation: [99, 0, 0] },
      { translation: [0, 0, 1], children: [2] },
      { matrix: moved(6) },
    ],
    skins: [{ joints: [1, 2], inverseBindMatrices: 3 }],
  };
  const joints = { type: 'VEC4', array: new Uint8Array([0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0]) };
  const accessors = [
    floats('VEC3', ...TRIANGLE),
    joints,
    floats('VEC4', 1, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 1, 0, 0),
    floats('MAT4', moved(-1), moved(-3)),
  ];
  expect(trianglesOf(await open(gltf(json, accessors)))).toEqual([
    [
      [0, 0, 0],
      [2, 0, 2],
      [0, 3, 4],
    ],
  ]);
});

test('side files with percent-encoded names', async () => {
  const file = gltf({ buffers: [{ uri: 'Data/caf%C3%A9%20100%.bin', byteLength: 36 }] });
  expect(trianglesOf(await open(file, fileOf('data/café 100%.bin', new Float32Array(TRIANGLE.flat()))))).toEqual([
    TRIANGLE,
  ]);
  expect(await refusal(file)).toBe('a.gltf: "Data/café 100%.bin" is missing; open the two files together');
});

describe('materials', () => {
  const withMaterial = (material, json = {}, ...files) =>
    open(gltf({ ...meshOf({ material: 0 }), materials: [material], ...json }), ...files);

  test('a WebP texture with a sampler and a transform', async () => {
    const extensions = { KHR_texture_transform: { offset: [5, 6], scale: [2, 3], rotation: Math.PI / 2, texCoord: 1 } };
    const model = await withMaterial(
      { pbrMetallicRoughness: { baseColorTexture: { index: 0, extensions } }, extensions: { KHR_materials_unlit: {} } },
      {
        textures: [{ source: 0, sampler: 0, extensions: { EXT_texture_webp: { source: 1 } } }],
        samplers: [{ magFilter: 9728, wrapT: 33648 }],
        images: [{ uri: 'a.png' }, { uri: 'a.webp' }],
      },
      fileOf('a.png', PNG_START),
      fileOf('a.webp', 'RIFF....WEBP'),
    );
    expect(model.images).toMatchObject([{ mimeType: 'image/webp' }]);
    const transform = [0, -2, 3, 0, 5, 6].map((value) => expect.closeTo(value));
    expect(model.materials).toMatchObject([
      {
        unlit: true,
        baseColorTexture: { image: 0, uvSet: 1, filter: 'nearest', wrap: ['repeat', 'mirror-repeat'], transform },
      },
    ]);
  });

  test('missing and damaged textures give warnings', async () => {
    const model = await withMaterial(
      { normalTexture: { index: 0 }, emissiveTexture: { index: 1 }, emissiveFactor: [1, 1, 1] },
      {
        textures: [{ source: 0 }, { extensions: { KHR_texture_basisu: { source: 1 } } }],
        images: [{ uri: 'gone.png' }, { uri: 'a.ktx2' }],
      },
      fileOf('a.ktx2', Buffer.from('\xabKTX 20', 'latin1')),
    );
    expect(model.warnings).toEqual([
      expect.stringMatching(/^The texture "a.ktx2" is not shown/),
      'The texture "gone.png" is missing.',
    ]);
    expect(model.materials[0]).toMatchObject({ normalTexture: undefined, emissive: [0, 0, 0] });
  });

  test.each([
    [[0.8, 0.1, 0.1], [0.04, 0.04, 0.04], [0.8, 0.1, 0.1], 0],
    [[0, 0, 0], [1, 0.7, 0.3], [1, 0.7, 0.3], 1],
  ])('diffuse %j and specular %j', async (diffuseFactor, specularFactor, color, metallic) => {
    const extensions = {
      KHR_materials_pbrSpecularGlossiness: { diffuseFactor, specularFactor, glossinessFactor: 0.75 },
    };
    const baseColor = [...color, 1].map((value) => expect.closeTo(value));
    expect((await withMaterial({ extensions })).materials[0]).toMatchObject({
      baseColor,
      metallic: expect.closeTo(metallic),
      roughness: 0.25,
    });
  });
});

test.each([
  ['Draco', KHRDracoMeshCompression],
  ['meshopt', EXTMeshoptCompression],
])('%s', async (_, extension) => {
  await MeshoptEncoder.ready;
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
  const io = new NodeIO().registerExtensions([extension]).registerDependencies(encoders);
  const plain = await materialStudy({ segments: 12 });
  const document = await io.readBinary(await bytesOf(plain));
  document.createExtension(extension).setRequired(true);
  const bytes = await io.writeBinary(document);
  expect(Buffer.from(bytes).includes(extension.EXTENSION_NAME)).toBe(true);
  const [before, after] = [describeModel(await open(plain)), describeModel(await open(fileOf('a.glb', bytes)))];
  expect(after.mesh.area / before.mesh.area).toBeCloseTo(1, 3);
  expect(after.mesh.volume / before.mesh.volume).toBeCloseTo(1, 3);

  expect(await refusal(fileOf('a.glb', bytes.subarray(0, -8)))).toMatch(/^a.glb: it is cut off/);
  expect(await refusal(fileOf('a.glb', bytes.fill(255, -6000)))).toMatch(/^a.glb: its geometry is damaged/);
});

test.each([
  [{ asset: { version: '1.0' }, meshes: {} }, 'it is glTF 1.0'],
  [{ extensionsRequired: ['ACME_packing'] }, 'it needs the extension "ACME_packing"'],
  [{ nodes: [{ mesh: 0, children: [1] }, { children: [0] }] }, 'its nodes are their own ancestors'],
  [{ nodes: [{ mesh: 0, children: [1, 1] }, {}] }, 'node 1 has two parents'],
  [{ nodes: [{ mesh: 3 }] }, 'it refers to mesh 3, which is out of range'],
  [{ nodes: [{ mesh: 0, scale: [1, 'big', 1] }] }, 'it is not valid glTF (nodes[0].scale[1]: expected number'],
  [{ bufferViews: [{ buffer: 0, byteLength: 40 }] }, 'buffer 0 is cut off'],
  [{ accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 1e9 }] }, 'accessor 0 promises more data'],
  [{ accessors: [{ componentType: 5126, type: 'VEC3', count: 1e9 }] }, 'it would unpack to 11,444 MiB'],
  [meshOf({ indices: 0 }), 'an index is out of range: 3, with 3 vertices'],
  [{ scenes: [{}] }, 'it holds no splats, triangles, lines or points'],
])('%j is refused', async (json, reason) => {
  expect(await refusal(gltf(json))).toContain(`a.gltf: ${reason}`);
});

test('glass, its volume and a clear coat keep their own values', async () => {
  const extensions = {
    KHR_materials_transmission: { transmissionFactor: 0.75 },
    KHR_materials_ior: { ior: 1.33 },
    KHR_materials_volume: { thicknessFactor: 1, attenuationDistance: 2, attenuationColor: [1, Math.exp(-1), 0] },
    KHR_materials_clearcoat: { clearcoatFactor: 7, clearcoatRoughnessFactor: 0.25 },
  };
  const { materials } = await open(gltf({ ...meshOf({ material: 0 }), materials: [{ extensions }] }));
  expect(materials[0]).toMatchObject({
    alphaMode: 'opaque',
    transmission: 0.75,
    ior: 1.33,
    clearcoat: 1,
    clearcoatRoughness: 0.25,
  });
  expect(materials[0].volume.absorption).toEqual([0, expect.closeTo(0.5), expect.closeTo(4.6, 1)]);
});

test('a light shines along its node’s -Z', async () => {
  const spot = { type: 'spot', intensity: 9, spot: { innerConeAngle: Math.PI / 12, outerConeAngle: Math.PI / 6 } };
  const lit = (light) =>
    gltf({
      extensions: { KHR_lights_punctual: { lights: [spot] } },
      nodes: [
        { mesh: 0, translation: [1, 0, 0], children: [1] },
        { translation: [0, 2, 0], rotation: [-1, 0, 0, 1], extensions: { KHR_lights_punctual: { light } } },
      ],
    });
  const [direction, coneDegrees] = [[0, -1, 0].map((value) => expect.closeTo(value)), expect.closeTo(60)];
  expect((await open(lit(0))).lights).toEqual([
    {
      part: 1,
      kind: 'spot',
      position: [1, 2, 0],
      direction,
      color: [1, 1, 1],
      intensity: 9,
      coneDegrees,
      coneSoftness: 0.5,
    },
  ]);
  expect(await refusal(lit(3))).toMatch(/light/);
});

test('cameras come with their nodes’ places, and a damaged one is only warned of', async () => {
  const cameras = [
    { name: 'Hero', type: 'perspective', perspective: { yfov: 0.6, znear: 0.1 } },
    { type: 'orthographic', orthographic: { xmag: 4, ymag: 2 } },
    { type: 'perspective' },
  ];
  const nodes = [
    { mesh: 0, children: [1, 2, 3], translation: [1, 0, 0] },
    { camera: 0, translation: [0, 0, 5] },
    { camera: 1 },
    { camera: 2 },
  ];
  const model = await open(gltf({ cameras, nodes }));
  expect(model.cameras).toMatchObject([
    { name: 'Hero', lens: { fieldOfViewRadians: 0.6 } },
    { lens: { orthographicHeight: 4 } },
  ]);
  expect(model.cameras[0].modelFromView).toEqual([1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 5, 1]);
  expect(model.warnings).toEqual(['A damaged camera is left out.']);
});
