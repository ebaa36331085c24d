/** Seeded damage to small files: each must give a sound model or a refusal that a reader foresaw. */
import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import * as transform from '@playcanvas/splat-transform';
import draco from 'draco3dgltf';
import { gunzipSync, zipSync } from 'fflate';
import { MeshoptEncoder } from 'meshoptimizer';
import { expect, test } from 'vitest';
import { FormatError } from '../formats/format-error.ts';
import { seededRandom } from '../geometry/random.ts';
import { exportMesh } from './export-mesh.ts';
import { describeModel } from './info.ts';
import { splatBloom } from './samples/splat-bloom.ts';
import { tessellate } from './samples/surface.ts';
import { bytesOf, fileOf, open } from './test-files.ts';
import { theirFiles } from './test-splat-transform.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);
const WORDS = [
  '0',
  '1',
  '2',
  '-1',
  '7',
  '255',
  '65536',
  '99999999',
  '4294967295',
  '1e300',
  '0.5',
  'nan',
  'null',
  '[]',
  '{}',
  '""',
];
const MESH = tessellate((u, v) => [u, v, u * v], 3, 2);

const OBJ =
  'mtllib a.mtl\nv 0 0 0 1 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nv 1 2 0\nvt 0 1\nvn 0 0 1\nusemtl m\nf 1/1/1 2/1/1 3//1 -2 5\nl 1 2 \\\n3\np 4\n';
const PLY = `ply\nformat ascii 1.0\nelement vertex 4\n${['x', 'y', 'z', 'red', 'green', 'blue'].map((name) => `property float ${name}\n`).join('')}element face 1
property list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\nelement tristrips 1\nproperty list int int vertex_indices
end_header\n0 0 0 1 1 1\n1 0 0 1 0 1\n1 1 0 0 1 1\n0 1 0 1 1 0\n4 0 1 2 3 8 0 0 1 0 1 1 0 1 0\n5 0 1 2 3 -1\n`;
const STL =
  'solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n';
const GLTF = JSON.stringify({
  asset: { version: '2.0' },
  buffers: [{ byteLength: 256, uri: 'a.bin' }],
  bufferViews: [
    { buffer: 0, byteOffset: 0, byteLength: 192 },
    { buffer: 0, byteOffset: 192, byteLength: 64, byteStride: 4 },
    { buffer: 0, byteOffset: 192, byteLength: 8 },
  ],
  accessors: [
    {
      bufferView: 0,
      byteOffset: 0,
      componentType: 5126,
      type: 'VEC3',
      count: 3,
      sparse: { count: 1, indices: { bufferView: 2, componentType: 5121 }, values: { bufferView: 0 } },
    },
    { bufferView: 1, byteOffset: 0, componentType: 5121, type: 'VEC4', count: 3 },
    { bufferView: 0, byteOffset: 4, componentType: 5126, type: 'VEC4', count: 3 },
    { bufferView: 2, byteOffset: 2, componentType: 5123, type: 'SCALAR', count: 3 },
  ],
  meshes: [
    {
      weights: [1],
      primitives: [
        {
          mode: 5,
          indices: 3,
          material: 0,
          targets: [{ POSITION: 0 }],
          attributes: { POSITION: 0, NORMAL: 0, COLOR_0: 2, JOINTS_0: 1, WEIGHTS_0: 2 },
        },
      ],
    },
  ],
  materials: [{ normalTexture: { index: 0, texCoord: 0 } }],
  textures: [{ source: 0, sampler: 0 }],
  samplers: [{}],
  images: [{ bufferView: 2 }],
  skins: [{ joints: [1] }],
  nodes: [
    { mesh: 0, skin: 0, children: [1] },
    { mesh: 0, scale: [1, 2, 3], extensions: { EXT_mesh_gpu_instancing: { attributes: { SCALE: 0 } } } },
  ],
  scenes: [{ nodes: [0] }],
  scene: 0,
});

const exported = async (format) => ({ path: `a.${format}`, blob: await exportMesh(MESH, format) });

async function compressedGlb(extension) {
  await MeshoptEncoder.ready;
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
  const io = new NodeIO().registerExtensions([extension]).registerDependencies(encoders);
  const document = await io.readBinary(await bytesOf(await exported('glb')));
  document.createExtension(extension).setRequired(true);
  return [fileOf('a.glb', await io.writeBinary(document))];
}

const SEEDS = {
  OBJ: () => [
    fileOf('a.obj', OBJ),
    fileOf('a.mtl', 'newmtl m\nKd 1 0 0\nNs 9\nd 0.5\nmap_Kd -s 1 2 -clamp on a.png\n'),
  ],
  'ASCII PLY': () => [fileOf('a.ply', PLY)],
  'binary PLY': async () => [await exported('ply')],
  'ASCII STL': () => [fileOf('a.stl', STL)],
  'binary STL': async () => [await exported('stl')],
  glTF: () => [
    fileOf('a.gltf', GLTF),
    fileOf(
      'a.bin',
      Float32Array.from({ length: 48 }, (_, i) => i % 5),
      new Uint8Array(64),
    ),
  ],
  GLB: async () => [await exported('glb')],
  Draco: () => compressedGlb(KHRDracoMeshCompression),
  meshopt: () => compressedGlb(EXTMeshoptCompression),
  zip: () => [
    fileOf('a.zip', zipSync({ 'a.obj': Buffer.from(OBJ), 'b.stl': [Buffer.from(STL), { level: 0 }] }, { mtime: 1e12 })),
  ],
  '3MF': async () => [await exported('3mf')],
  'splat PLY': async () => [await splatBloom({ splats: 5 })],
  '.splat': () => [
    fileOf(
      'a.splat',
      Float32Array.from({ length: 32 }, (_, i) => i / 7),
    ),
  ],
  'compressed PLY': () => converted(transform.writeCompressedPly, 'a.ply'),
  'SPZ 3': () => converted(transform.writeSpz, 'a.spz', { version: 3 }),
  'SPZ 3 unwrapped': async () => [fileOf('a.spz', gunzipSync(await bytesOf((await SEEDS['SPZ 3']())[0])))],
  'SPZ 4': () => converted(transform.writeSpz, 'a.spz', { version: 4 }),
  SOG: () =>
    converted(transform.writeSog, 'meta.json', { bundle: false, iterations: 1, webpEffort: 0, logging: 'silent' }),
};

async function converted(write, filename, options) {
  return theirFiles(write, filename, await splatBloom({ splats: 20 }), options);
}

function mutate(bytes, random) {
  const below = (count) => Math.floor(random() * count);
  const [text, at] = [Buffer.from(bytes).toString('latin1'), below(bytes.length)];
  const splice = (start, length, insert) =>
    Buffer.from(text.slice(0, start) + insert + text.slice(start + length), 'latin1');
  const numbers = [...text.matchAll(/-?\d[\d.]*/g)];
  const number = numbers[below(numbers.length)] ?? Object.assign([''], { index: at });
  return [
    () => splice(at, 1, String.fromCharCode(below(256))),
    () => splice(at, 1, String.fromCharCode(bytes[at] ^ (1 << below(8)))),
    () => splice(at, 4, ['\xff\xff\xff\xff', '\0\0\0\0', '\xff\xff\xff\x7f'][below(3)]),
    () => splice(at, random() < 0.5 ? bytes.length : below(20), ''),
    () => splice(at, 0, text.slice(below(text.length)).slice(0, below(30))),
    () => splice(number.index, number[0].length, WORDS[below(WORDS.length)]),
    // Of the same length, so that a GLB's chunks stay in place.
    () => splice(number.index, 1, String(below(10))),
  ][below(7)]();
}

function faultsOf(model) {
  const faults = model.primitives.flatMap(({ positions, indices, normals, colors, uvs = [], material }) => {
    const count = positions.length / 3;
    const promises = {
      finite: positions.every(Number.isFinite) && (!normals || normals.every(Number.isFinite)),
      inRange: indices.every((index) => index < count) && material < model.materials.length,
      sizes:
        (!normals || normals.length === 3 * count) &&
        (!colors || colors.length === 4 * count) &&
        uvs.every((set) => set.length === 2 * count),
    };
    return Object.keys(promises).filter((name) => !promises[name]);
  });
  const { min, max } = describeModel(model).bounds;
  return [...min, ...max].every(Number.isFinite) ? faults : [...faults, 'bounds'];
}

test.each(Object.keys(SEEDS))('%s', async (name) => {
  const originals = await SEEDS[name]();
  expect(faultsOf(await open(...originals))).toEqual([]);
  const faults = [];
  let refused = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const random = seededRandom(seed);
    const victim = random() < 0.6 ? 0 : Math.floor(random() * originals.length);
    let bytes = await bytesOf(originals[victim]);
    for (let times = 0; times <= seed % 2; times++) bytes = mutate(bytes, random);
    try {
      const model = await open(...originals.with(victim, fileOf(originals[victim].path, bytes)));
      faults.push(...faultsOf(model).map((fault) => `${seed}: ${fault}`));
    } catch (error) {
      if (error instanceof FormatError && error.cause === undefined) refused++;
      else faults.push(`${seed}: ${error.message} ${error.cause?.stack.split('\n')[1]}`);
    }
  }
  expect(faults).toEqual([]);
  expect(refused).toBeGreaterThan(0);
});
