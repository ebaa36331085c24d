import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readContainer } from '../../formats/gltf/container.ts';
import { floats, gltf, meshOf, TRIANGLE } from '../../formats/gltf/test-gltf.ts';
import { decodePicture } from '../../formats/picture/decode.ts';
import { writePng } from '../../formats/png/write.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { describeModel } from '../info.ts';
import { replacementPath } from '../replaced-images.ts';
import { assetOf, bytesOf, fileOf, open, splatsOf, trianglesOf } from '../test-files.ts';
import { errorsOf, exported } from './test-export.ts';

const fixture = (name) => fileOf(name, readFileSync(new URL(`fixtures/${name}`, import.meta.url)));
const [assembly, features, hidden] = ['assembly', 'features', 'node-hidden'].map((name) =>
  assetOf(fixture(`${name}.gltf`)),
);
const jsonOf = async ({ blob }) => (await readContainer(blob)).json;
const source = await jsonOf(features.files[0]);

async function valid(sources, options?) {
  const file = await exported(sources, options);
  expect(await errorsOf(assetOf(file))).toEqual([]);
  return { file, json: await jsonOf(file) };
}
const tree = ({ nodes, scenes, scene }, roots = scenes[scene].nodes) =>
  roots.map((at) =>
    nodes[at].children ? { [nodes[at].name]: tree({ nodes, scenes, scene }, nodes[at].children) } : nodes[at].name,
  );
const CART = { Cart: [{ Axle: ['WheelLeft', 'WheelRight'] }] };
const OBJ = assetOf(fileOf('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'));
const SPLAT_PROPERTIES = 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'.split(
  ' ',
);
const SPLATS = assetOf(
  fileOf(
    'a.ply',
    [
      'ply',
      'format ascii 1.0',
      'element vertex 1',
      ...SPLAT_PROPERTIES.map((name) => `property float ${name}`),
      'end_header',
      '1 2 3 0 0 0 1 -3 -3 -3 1 0 0 0',
    ].join('\n'),
  ),
);

describe('what was not edited', () => {
  test.each(['glb', 'gltf'])('is all in a %s', async (format) => {
    const { json } = await valid([{ asset: features }], { format });
    for (const key of ['nodes', 'meshes', 'materials', 'cameras', 'samplers', 'textures', 'extensions', 'accessors'])
      expect(json[key]).toEqual(source[key]);
    expect(json.asset.copyright).toBe('CC-BY 4.0 Example Author');
    const cart = (await valid([{ asset: assembly }], { format })).json;
    expect([tree(cart), cart.nodes[2].extras]).toEqual([[CART], { partNumber: 'W-1' }]);
  });

  test('includes a hidden node, which stays hidden', async () => {
    const { file, json } = await valid([{ asset: hidden }]);
    expect(json.nodes).toEqual((await jsonOf(hidden.files[0])).nodes);
    expect(trianglesOf(await open(file))).toEqual(trianglesOf(await open(...hidden.files)));
  });

  test('comes out of a zip too', async () => {
    const zip = fileOf('a.zip', zipSync({ 'in/a.gltf': await bytesOf(assembly.files[0]) }));
    expect(tree((await valid([{ asset: assetOf(zip) }])).json)).toEqual([CART]);
  });

  test("includes a vendor's extension with its data, until its indices could change", async () => {
    const extensions = { ACME_table: { bufferView: 1 } };
    const asset = assetOf(
      gltf({ extensions, extensionsUsed: ['ACME_table'] }, [floats('VEC3', ...TRIANGLE), floats('SCALAR', 7)]),
    );
    expect((await jsonOf(await exported([{ asset }]))).extensions).toEqual(extensions);
    const warnings = [];
    const joined = await jsonOf(
      await exported([{ asset: assembly }, { asset }], { warn: (text) => warnings.push(text) }),
    );
    expect([joined.extensionsUsed, warnings]).toEqual([undefined, [expect.stringContaining('ACME_table')]]);
  });
});

describe('edits', () => {
  test('a scale keeps the tint of glass, the reach of a light and what a camera clips', async () => {
    const { json } = await valid([{ asset: features, transform: scaling(10) }]);
    expect(json.nodes).toEqual([...source.nodes, { name: 'features.gltf', scale: [10, 10, 10], children: [0] }]);
    expect(json.materials[1].extensions.KHR_materials_volume).toMatchObject({
      thicknessFactor: 0.1,
      attenuationDistance: expect.closeTo(1),
    });
    expect(json.extensions.KHR_lights_punctual.lights[0]).toMatchObject({
      intensity: expect.closeTo(5000),
      range: expect.closeTo(30),
    });
    expect(json.cameras[0].perspective.znear).toBeCloseTo(0.1);
  });

  test('a mirror moves nodes that several scenes share, and a file without scenes', async () => {
    const transform = mat4.compose([1, 2, 3], [0.5, 0.5, 0.5, 0.5], [-1, 2, 3]);
    const scenes = [{ nodes: [0, 1] }, { nodes: [0] }];
    for (const json of [
      { nodes: [{ mesh: 0 }, {}], scenes, scene: 1 },
      { scenes: undefined },
      { scenes: undefined, nodes: undefined },
    ]) {
      const file = await exported([{ asset: assetOf(gltf(json)), transform }]);
      expect((await errorsOf(assetOf(file))).join()).not.toMatch(/NODE|SCENE/);
      const wanted = TRIANGLE.map((corner) =>
        mat4.transformPoint(transform, corner).map((value) => expect.closeTo(value)),
      );
      expect(trianglesOf(await open(file))).toEqual([expect.arrayContaining(wanted)]);
    }
  });

  test('a material override changes its factors, also in variants, and nothing else', async () => {
    const material = { baseColor: [1, 0, 0], opacity: 0.5, emissive: [1, 0.5, 0], emissiveStrength: 4, ior: 1.2 };
    const { json } = await valid([{ asset: features, edits: { material } }]);
    source.materials.forEach((original, index) =>
      expect(json.materials[index]).toEqual({
        ...original,
        alphaMode: 'BLEND',
        emissiveFactor: [1, 0.5, 0],
        pbrMetallicRoughness: { roughnessFactor: 1, ...original.pbrMetallicRoughness, baseColorFactor: [1, 0, 0, 0.5] },
        extensions: {
          ...original.extensions,
          KHR_materials_ior: { ior: 1.2 },
          KHR_materials_emissive_strength: { emissiveStrength: 4 },
        },
      }),
    );
  });

  test.each([undefined, 'KHR_materials_unlit', 'KHR_materials_pbrSpecularGlossiness'])(
    'an override shows on a material with %s',
    async (name) => {
      const own = name && {
        ...meshOf({ material: 0 }),
        materials: [{ extensions: { [name]: {} } }],
        extensionsUsed: [name],
      };
      const file = await exported([
        { asset: assetOf(gltf(own)), edits: { material: { baseColor: [0, 1, 0], roughness: 0.25 } } },
      ]);
      expect((await open(file)).materials).toMatchObject([{ baseColor: [0, 1, 0, 1], roughness: 0.25, unlit: false }]);
      expect((await jsonOf(file)).extensionsUsed).toBeUndefined();
    },
  );
});

describe('several objects', () => {
  test('lie under their names, and keep what their indices point at', async () => {
    const pointers = ['/materials/0/alphaCutoff', '/extensions/KHR_lights_punctual/lights/0/intensity'];
    const channels = pointers.map((pointer) => ({
      sampler: 0,
      target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
    }));
    const extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }] } };
    const json = { materials: [{}], extensions, animations: [{ channels, samplers: [{ input: 1, output: 1 }] }] };
    const animated = assetOf(gltf(json, [floats('VEC3', ...TRIANGLE), floats('SCALAR', 0, 1)]));
    const joint = await jsonOf(await exported([{ asset: assembly }, { asset: features }, { asset: animated }]));
    expect(tree(joint)[0]).toEqual({ 'assembly.gltf': [CART] });
    const cushion = joint.meshes[joint.nodes.find(({ name }) => name === 'Cushion').mesh].primitives[0];
    const { mappings } = cushion.extensions.KHR_materials_variants;
    expect(mappings.map(({ material }) => joint.materials[material].name)).toEqual(['Velvet', 'Glass']);
    expect(joint.animations[0].channels.map(({ target }) => target.extensions.KHR_animation_pointer.pointer)).toEqual([
      '/materials/3/alphaCutoff',
      '/extensions/KHR_lights_punctual/lights/1/intensity',
    ]);
    expect(joint.accessors[joint.animations[0].samplers[0].input].count).toBe(2);
  });

  test('that are copies share their data, and their materials unless those differ', async () => {
    const copies = [{}, { transform: mat4.translation([1, 0, 0]) }, { edits: { material: { roughness: 0.5 } } }];
    const { json, file } = await valid(copies.map((copy) => ({ asset: features, ...copy })));
    const counts = ['accessors', 'images', 'materials', 'meshes', 'cameras'].map((list) => json[list].length);
    expect([counts, json.extensions.KHR_materials_variants]).toEqual([
      [6, 1, 4, 4, 3],
      source.extensions.KHR_materials_variants,
    ]);
    expect(describeModel(await open(file)).triangles).toBe(72);
  });

  test.each([undefined, 'draco', 'meshopt'])('may be of other kinds, with geometry %s', async (geometry) => {
    const file = await exported([{ asset: OBJ }, { asset: assembly }, { asset: SPLATS }], { geometry, format: 'gltf' });
    const json = await jsonOf(file);
    expect(tree(json)).toContainEqual({ 'assembly.gltf': [CART] });
    expect(json.extensionsRequired).toEqual(geometry && [expect.stringContaining(geometry)]);
    expect(describeModel(await open(file))).toMatchObject({ triangles: 3, splats: 1 });
    expect(await errorsOf(assetOf(file))).toEqual(['MESH_PRIMITIVE_INVALID_ATTRIBUTE']);
  });
});

test.each([[[SPLATS]], [[SPLATS, assembly]]])(
  'splats of a glTF stand in the same place, edited or not',
  async (assets) => {
    const asset = assetOf(await exported(assets.map((each) => ({ asset: each }))));
    const transform = mat4.compose([1, 2, 3], [0.5, 0.5, 0.5, 0.5], [2, 2, 2]);
    for (const upright of [true, false]) {
      const [kept, rewritten] = await Promise.all(
        [false, true].map((hasSplatEdits) => exported([{ asset, transform, hasSplatEdits }], { upright })),
      );
      const { positions } = await splatsOf(rewritten);
      expect(positions).toHaveLength(3);
      expect((await splatsOf(kept)).positions).toEqual(positions.map((value) => expect.closeTo(value)));
      expect(await errorsOf(assetOf(rewritten))).toEqual(['MESH_PRIMITIVE_INVALID_ATTRIBUTE']);
    }
  },
);

describe('pictures', () => {
  const png = (blue) => {
    const pixels = Uint8Array.from(
      { length: 4 * 64 * 64 },
      (_, at) => [100 + ((at * at) % 7), at >> 8, blue + (((at * at * at) % 251) & 3), 255][at % 4],
    );
    return writePng({ width: 64, height: 64, pixels });
  };
  const textured = (images, texture = {}) =>
    gltf({
      ...meshOf({ material: 0 }),
      materials: [{ emissiveTexture: { index: 0 } }],
      textures: [{ source: 0, ...texture }],
      images,
    });

  test('lose their metadata and their folders', async () => {
    const bytes = await bytesOf({ blob: await png(0) });
    const images = [{ uri: 'C:/Users/ann/a.png', name: 'C:\\Users\\ann\\a.png' }, { uri: '/home/ann/lost.png' }];
    const file = await exported([{ asset: assetOf(textured(images), fileOf('a.png', bytes, 'taken at home')) }]);
    expect(await file.blob.text()).not.toMatch(/ann\b|at home/);
    expect((await open(file)).images).toEqual([{ name: 'a.png', mimeType: 'image/png', bytes }]);
  });

  test('that were filtered replace the original in all its formats', async () => {
    const [original, filtered] = await Promise.all([0, 200].map(async (blue) => bytesOf({ blob: await png(blue) })));
    const model = textured([{ uri: 'a.png' }, { uri: 'b.ktx2' }], {
      extensions: { KHR_texture_basisu: { source: 1 } },
    });
    const replacement = fileOf(await replacementPath({ bytes: original }), filtered);
    const file = await exported([{ asset: assetOf(model, fileOf('a.png', original), replacement) }]);
    expect((await open(file)).images[0].bytes).toEqual(filtered);
    expect(await jsonOf(file)).toMatchObject({ images: [{ name: 'a.png' }], textures: [{ source: 0 }] });
  });

  test('become WebP of much the same colours', async () => {
    const picture = { path: 'a.png', blob: await png(200) };
    const file = await exported([{ asset: assetOf(textured([{ uri: 'a.png' }]), picture) }], { webp: true });
    const { textures, extensionsRequired } = await jsonOf(file);
    expect([textures, extensionsRequired]).toEqual([
      [{ extensions: { EXT_texture_webp: { source: 0 } } }],
      ['EXT_texture_webp'],
    ]);
    const [image] = (await open(file)).images;
    const before = await decodePicture({ mimeType: 'image/png', bytes: await bytesOf(picture) });
    const { pixels } = await decodePicture(image);
    expect(image.mimeType).toBe('image/webp');
    expect(Math.max(...pixels.map((value, at) => Math.abs(value - before.pixels[at])))).toBeLessThan(10);
  });
});
