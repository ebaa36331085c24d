/** Seeded damage to small files: each must give a sound model or a refusal that a reader foresaw. */
import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import * as transform from '@playcanvas/splat-transform';
import draco from 'draco3dgltf';
import { gunzipSync, zipSync } from 'fflate';
import { MeshoptEncoder } from 'meshoptimizer';
import { expect, test } from 'vitest';
import { readCameras } from '../formats/cameras/read.ts';
import { igesFile, sheetAt, stepBall } from '../formats/cad/test-cad.ts';
import { plainExr } from '../formats/exr/test-exr.ts';
import { binaryFbx, fbxScene, textFbx } from '../formats/fbx/test-fbx.ts';
import { naming, refuse } from '../formats/format-error.ts';
import { readHdr } from '../formats/hdr/read.ts';
import { noiseKsplat } from '../formats/ksplat/test-ksplat.ts';
import { decodeKtx2 } from '../formats/ktx2/decode.ts';
import { stripedKtx2 } from '../formats/ktx2/test-ktx2.ts';
import { readNpy, writeNpy } from '../formats/npy/npy.ts';
import { e57Content, inPages, lasFile, lazFixture, pcdFile, TWO_SCANS } from '../formats/points/test-clouds.ts';
import { readPanorama } from '../formats/read-panorama.ts';
import { usdFixture } from '../formats/usd/test-usd.ts';
import { exportMesh } from './export-mesh.ts';
import { describeModel } from './info.ts';
import { splatBloom } from './samples/splat-bloom.ts';
import { tessellate } from './samples/surface.ts';
import { bytesOf, CORPUS, corpusFiles, fileOf, open, PNG_START } from './test-files.ts';
import { fuzz } from './test-fuzz.ts';
import { theirFiles } from './test-splat-transform.ts';

const MESH = tessellate((u, v) => [u, v, u * v], 3, 2);

const OBJ =
  'mtllib a.mtl\nv 0 0 0 1 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nv 1 2 0\nvt 0 1\nvn 0 0 1\nusemtl m\nf 1/1/1 2/1/1 3//1 -2 5\nl 1 2 \\\n3\np 4\n';
const PLY = `ply\nformat ascii 1.0\nelement vertex 4\n${['x', 'y', 'z', 'red', 'green', 'blue'].map((name) => `property float ${name}\n`).join('')}element face 1
property list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\nelement tristrips 1\nproperty list int int vertex_indices
end_header\n0 0 0 1 1 1\n1 0 0 1 0 1\n1 1 0 0 1 1\n0 1 0 1 1 0\n4 0 1 2 3 8 0 0 1 0 1 1 0 1 0\n5 0 1 2 3 -1\n`;
const STL =
  'solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n';
const MODEL_3MF = `<model unit="inch"><resources><basematerials id="2"><base displaycolor="#102030"/></basematerials>
<m:colorgroup id="3"><m:color color="#ff0000"/></m:colorgroup><m:multiproperties id="4" pids="2 3"><m:multi pindices="0 0"/></m:multiproperties>
<object id="1" pid="2" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2" pid="4" p1="0"/><triangle v1="2" v2="1" v3="0"/></triangles></mesh></object>
<object id="5"><components><component objectid="1" transform="1 0 0 0 1 0 0 0 1 2 0 0"/></components></object>
</resources><build><item objectid="5"/></build></model>`;
const LEVELS = '{"lodLevels":2,"filenames":["meta.json"],"tree":{"children":[{"lods":{"0":{"file":0,"count":20}}}]}}';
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
  'binary PLY of many faces': async () => [
    {
      path: 'a.ply',
      blob: await exportMesh(
        tessellate((u, v) => [u, v, 0], 6, 6),
        'ply',
      ),
    },
  ],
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
  STEP: () => [fileOf('a.step', stepBall({ places: [0, 20] }))],
  IGES: () => {
    const parts = [
      { rows: ['308,0,4Hpair,2,1,3'] },
      { rows: ['124,1,0,0,1,0,1,0,0,0,0,1,0'] },
      { rows: ['408,5,1,0,0,2'], matrix: 7 },
    ];
    return [fileOf('a.igs', igesFile([sheetAt(0), sheetAt(1), ...parts]))];
  },
  'binary FBX': () => [fileOf('a.fbx', binaryFbx(fbxScene({ skinned: true, picture: PNG_START })))],
  'text FBX': () => [fileOf('a.fbx', textFbx(fbxScene({ skinned: true, picture: PNG_START })))],
  'text USD': () => [fileOf('a.usda', usdFixture('scene.usda'))],
  'binary USD': () => [fileOf('a.usdc', usdFixture('scene.usdc'))],
  LAS: () => [
    fileOf(
      'a.las',
      lasFile([
        [1, 2, 3, 2, 9, 9, 9],
        [4, 5, 6],
      ]),
    ),
  ],
  LAZ: () => [fileOf('a.laz', lazFixture('format-2'))],
  'layered LAZ': () => [fileOf('a.laz', lazFixture('format-7'))],
  'text PCD': () => [fileOf('a.pcd', pcdFile('ascii'))],
  'binary PCD': () => [fileOf('a.pcd', pcdFile('binary'))],
  'compressed PCD': () => [fileOf('a.pcd', pcdFile('binary_compressed'))],
  XYZ: () => [fileOf('a.xyz', 'x,y,z,nx,ny,nz,class\n1,2,3,0,0,1,2\n"4",5,6,0,1,0,6\n')],
  PTS: () => [fileOf('a.pts', '2\n1 2 3 -9 10 20 30\n4 5 6 7 40 50 60\n')],
  'splat PLY': async () => [await splatBloom({ splats: 5 })],
  '.splat': () => [
    fileOf(
      'a.splat',
      Float32Array.from({ length: 32 }, (_, i) => i / 7),
    ),
  ],
  '.ksplat': () => [noiseKsplat(2, 1)],
  'splat GLB': () => converted(transform.writeGlb, 'a.glb'),
  'compressed PLY': () => converted(transform.writeCompressedPly, 'a.ply'),
  'SPZ 3': () => converted(transform.writeSpz, 'a.spz', { version: 3 }),
  'SPZ 3 unwrapped': async () => [fileOf('a.spz', gunzipSync(await bytesOf((await SEEDS['SPZ 3']())[0])))],
  'SPZ 4': () => converted(transform.writeSpz, 'a.spz', { version: 4 }),
  SOG: () =>
    converted(transform.writeSog, 'meta.json', { bundle: false, iterations: 1, webpEffort: 0, logging: 'silent' }),
  'SOG levels': async () => [fileOf('lod-meta.json', LEVELS), ...(await SEEDS.SOG())],
};

async function converted(write, filename, options) {
  return theirFiles(write, filename, await splatBloom({ splats: 20 }), options);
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

const OPENING = async (files) => faultsOf(await open(...files));
const only = (read) => async (files) => (await read(files[0]), []);

/** Those that do not go straight to `open`. Damage to a 3MF's zip or an E57's page would only meet its checksum. */
const OTHER_SEEDS = {
  '3MF model': [
    fileOf('a.model', MODEL_3MF),
    async ([file]) => OPENING([fileOf('a.3mf', zipSync({ '3D/3dmodel.model': await bytesOf(file) }, { level: 0 }))]),
  ],
  E57: [
    fileOf('a', e57Content(TWO_SCANS)),
    async ([file]) => OPENING([fileOf('a.e57', await inPages(await bytesOf(file)))]),
  ],
  KTX2: [
    fileOf(
      'a.ktx2',
      stripedKtx2([
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ]),
    ),
    only(async (file) => (await decodeKtx2(await bytesOf(file))) ?? naming('a', async () => refuse('no'))),
  ],
  HDR: [
    fileOf(
      'a.hdr',
      '#?RADIANCE\n\n-Y 1 +X 8\n',
      Uint8Array.of(2, 2, 0, 8, 3, 5, 6, 7, 133, 9, 136, 0, 136, 0, 136, 136),
    ),
    only(({ blob }) => naming('a.hdr', () => readHdr(blob))),
  ],
  EXR: [
    fileOf('a.exr', plainExr([1, 2, 3], { zipped: true, owner: 'Ann' })),
    only(({ blob }) => naming('a.exr', () => readPanorama(blob))),
  ],
  '.npy': [fileOf('a.npy', writeNpy({ data: new Float32Array(12), shape: [3, 4] })), only(readNpy)],
  'cameras.json': [
    fileOf(
      'cameras.json',
      '[{"width":8,"height":6,"fx":9,"fy":9,"position":[1,2,3],"rotation":[[1,0,0],[0,1,0],[0,0,1]]}]',
    ),
    only(readCameras),
  ],
};

test.each([...Object.keys(SEEDS), ...Object.keys(OTHER_SEEDS)])('%s', async (name) => {
  const [file, read = OPENING] = OTHER_SEEDS[name] ?? [];
  const { faults, refused } = await fuzz(file ? [file] : await SEEDS[name](), read, name === 'STEP');
  expect(faults).toEqual([]);
  expect(refused).toBeGreaterThan(0);
});

// Its chunks differ in length, unlike those of the LAZ seeds.
test.skipIf(!CORPUS)('COPC', async () => {
  const { faults, refused } = await fuzz(await corpusFiles('data/survey/simple.copc.laz'), OPENING, true);
  expect(faults).toEqual([]);
  expect(refused).toBeGreaterThan(0);
});
