import { afterEach, describe, expect, test } from 'vitest';
import { DEFAULT_FRAME_SETTINGS, FrameRenderer } from '../../engine/frame/frame-renderer.ts';
import { GpuModel } from '../../engine/frame/gpu-model.ts';
import { CORPUS_URL } from '../../engine/gpu/test-gpu.ts';
import { writeGlbParts } from '../../formats/gltf/write.ts';
import { plainTextureUse } from '../../formats/mesh/images.ts';
import { WHITE_MATERIAL } from '../../formats/mesh/primitive.ts';
import { writePng } from '../../formats/png/write.ts';
import { lookAt } from '../../geometry/cameras/camera.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { framingBounds } from '../../geometry/models/model.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { describeModel } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { startForSuite } from '../api/test-start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { boxObj } from '../test-files.ts';
import { Workbench } from '../workbench.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const AXES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => vec3.scale(mat4.column(mat4.IDENTITY, axis), sign)));

const modelOf = (id) => workbench.runtime.models.read(tessera.nodes().find((node) => node.id === id).asset);
const restyled = (model, change) => ({ ...model, materials: model.materials.map((each) => ({ ...each, ...change })) });
const remeshed = async (id, options) => modelOf((await tessera.remesh(id, options)).node);

/** Along each axis, with the box's longest side nearly filling the picture. */
async function sixViews(model, box, sidePx) {
  const { gpu } = await workbench.runtime.engine();
  const [uploaded, renderer] = [await GpuModel.upload(gpu, model), new FrameRenderer(gpu)];
  const [centre, size] = [bounds.center(box), bounds.longestSide(box)];
  const pictures = [];
  for (const axis of AXES) {
    const worldFromView = lookAt(vec3.add(centre, vec3.scale(axis, 3 * size)), centre, [0, 1, 0]);
    const camera = { worldFromView, width: sidePx, height: sidePx, fx: 2.45 * sidePx, fy: 2.45 * sidePx, near: size };
    const objects = [{ model: uploaded, worldFromModel: mat4.IDENTITY }];
    const request = { objects, camera, settings: DEFAULT_FRAME_SETTINGS };
    await renderer.prepare(request);
    await renderer.drawComplete(request);
    pictures.push(await renderer.readPixels());
  }
  renderer.release();
  uploaded.release();
  return pictures;
}

/** In dB for each view, after the same change to the materials of both. */
async function likeness(source, result, change, sidePx = 96) {
  const box = framingBounds(source);
  const before = await sixViews(restyled(source, change), box, sidePx);
  const after = await sixViews(restyled(result, change), box, sidePx);
  return before.map((picture, view) => psnr(picture, after[view]));
}

async function pattern(texel) {
  const pixels = Uint8Array.from({ length: 4 * 32 * 32 }, (_, at) => texel((at >> 2) % 32, at >> 7)[at % 4] ?? 255);
  const bytes = new Uint8Array(await (await writePng({ width: 32, height: 32, pixels })).arrayBuffer());
  return { name: 'pattern', mimeType: 'image/png', bytes };
}

/** A cube of one square, placed six times, three of them mirrored. Each face has a material and three textures. */
async function paintedCube() {
  const shape = {
    positions: new Float32Array([-1, -1, 1, 1, -1, 1, 1, 1, 1, -1, 1, 1]),
    indices: new Uint32Array([0, 1, 2, 0, 2, 3]),
    uvs: [new Float32Array([0, 1, 1, 1, 1, 0, 0, 0])],
  };
  const images = [];
  const parts = [];
  // Repeated, each would have a line of its far side's colour along its edges, finer than this small atlas.
  const wrap = ['clamp-to-edge', 'clamp-to-edge'];
  const texture = async (texel) => ({ ...plainTextureUse(images.push(await pattern(texel)) - 1), wrap });
  for (const [face, axis] of AXES.entries()) {
    const [x, y] = [1, 2].map((turn) => AXES[2 * (((face >> 1) + turn) % 3)]);
    const material = {
      ...WHITE_MATERIAL,
      metallic: 1,
      roughness: 1,
      baseColorTexture: await texture((u, v) => [8 * u, 50 * face, 8 * v]),
      metallicRoughnessTexture: await texture((u, v) => [0, 60 + 6 * v, u < 16 ? 0 : 255]),
      normalTexture: await texture((u, v) => [128 + 70 * Math.sin(u / 2.55), 128 + 70 * Math.sin(v / 5.1), 215]),
    };
    parts.push({ shape, material, transform: mat4.fromColumns(x, y, axis, [0, 0, 0]) });
  }
  return { path: 'cube.glb', blob: await writeGlbParts(parts, images) };
}

/** Red in front of blue. */
const twoSidedPlate = (thickness) => [
  {
    path: 'plate.obj',
    blob: new Blob([
      `mtllib a.mtl\n${boxObj([1, 1, thickness]).replace('f 1 3', 'usemtl back\nf 1 3').replace('f 5 6', 'usemtl front\nf 5 6')}`,
    ]),
  },
  { path: 'a.mtl', blob: new Blob(['newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n']) },
];

// At WebGPU's default limits.
startForSuite(workbench);

afterEach(async () => {
  await tessera.idle();
  workbench.history.reset();
  await tessera.idle();
  expect(workbench.session.getState().alerts).toEqual([]);
});

test('eighteen textures become one atlas that looks the same, lit and unlit, and the solid stays closed', async () => {
  const [id] = await tessera.open([await paintedCube()]);
  const [source, result] = [await modelOf(id), await remeshed(id, { resolution: 16 })];
  expect(result.images).toHaveLength(3);
  // The result is drawn without parsing its file, and must be what that file opens as.
  const content = workbench.files.content(tessera.nodes()[1].asset);
  const { images, primitives, ...parsed } = await openAsset({ ...content, name: content.entry });
  expect(parsed).toEqual({ ...result, images: undefined, primitives: undefined });
  expect([images.map(({ name }) => name), primitives]).toEqual([
    result.images.map(({ name }) => name),
    result.primitives,
  ]);
  expect(Math.min(...(await likeness(source, result, { unlit: true })))).toBeGreaterThan(45);
  // Without the normal map or the metallic-roughness map, this is about 20 dB.
  expect(Math.min(...(await likeness(source, result, {})))).toBeGreaterThan(45);

  const blob = await tessera.export(tessera.nodes()[1].id, 'ply');
  const ply = await openAsset({ name: 'a.ply', entry: 'a.ply', files: [{ path: 'a.ply', blob }] });
  const { triangles, mesh } = describeModel(ply);
  expect(mesh.watertight).toBe(true);
  expect(ply.primitives[0].positions.length / 3).toBe(2 + triangles / 2);
  // A vertex on an edge has one colour for two faces, so this looks inside the front face.
  const { positions, colors } = ply.primitives[0];
  const errors = [];
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const [x, y, z] = vec3.at(positions, vertex);
    if (z > 0 && Math.max(Math.abs(x), Math.abs(y)) < 0.8)
      errors.push(vec3.distance(vec3.at(colors.subarray(4 * vertex), 0), [124 + 128 * x, 200, 124 - 128 * y]));
  }
  expect(errors.length).toBeGreaterThan(100);
  expect(Math.max(...errors)).toBeLessThan(8);
});

test.each([0.02, 0])('each side of a plate %f thick keeps its own colour', async (thickness) => {
  const [id] = await tessera.open(twoSidedPlate(thickness));
  const { positions, colors } = (await remeshed(id, { resolution: 16 })).primitives[0];
  const seen = new Set();
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const [x, y, z] = vec3.at(positions, vertex);
    if (Math.max(Math.abs(x), Math.abs(y)) < 0.4)
      seen.add(`${Math.sign(z)}: ${colors.subarray(4 * vertex, 4 * vertex + 3).join()}`);
  }
  expect(seen).toEqual(new Set(['1: 255,0,0', '-1: 0,0,255']));
});

test('vertex colours are merged where they are of one shade, and look the same', async () => {
  const [id] = await tessera.open(twoSidedPlate(0.5));
  const [whole, merged] = [await remeshed(id, { resolution: 20 }), await remeshed(id, { resolution: 20, merge: true })];
  expect(describeModel(merged).mesh.watertight).toBe(true);
  expect(describeModel(merged).triangles).toBeLessThan(0.5 * describeModel(whole).triangles);
  expect(Math.min(...(await likeness(whole, merged, { unlit: true }, 48)))).toBeGreaterThan(40);
});

test('one plain material is kept as it is, and none is kept if so asked', async () => {
  const [plate, materials] = twoSidedPlate(0.5);
  const [id] = await tessera.open([
    plate,
    { ...materials, blob: new Blob(['newmtl front\nKd 1 0 0\nnewmtl back\nKd 1 0 0\n']) },
  ]);
  const kept = await remeshed(id, { resolution: 8 });
  expect([kept.materials[0].baseColor, kept.primitives[0].colors]).toEqual([[1, 0, 0, 1], undefined]);
  expect((await remeshed(id, { resolution: 8, appearance: 'none' })).materials[0].name).toBe('Default');
  await expect(tessera.remesh(id, { resolution: 8, appearance: 'paint' })).rejects.toThrow('appearance must be');
});

test('cancelled while it bakes, it leaves the scene and the memory as they were', async () => {
  const [id] = await tessera.open([await paintedCube()]);
  await tessera.idle();
  const { gpu } = await workbench.runtime.engine();
  const before = gpu.memory.report().used;
  const textureBytes = () => gpu.memory.report().owners.find(({ owner }) => owner === 'textures').bytes;
  const resting = textureBytes();
  const unsubscribe = workbench.session.subscribe(({ jobs }) => textureBytes() > resting && jobs[0]?.cancel());
  await expect(tessera.remesh(id, { resolution: 8 }).finally(unsubscribe)).rejects.toThrow(/abort/i);
  await tessera.idle();
  await expect.poll(() => gpu.memory.report().used).toBe(before);
  expect(tessera.nodes()).toMatchObject([{ id, visible: true }]);
});

test('a simplified copy keeps its textures, and is one undo step', async () => {
  const [id] = await tessera.open([await paintedCube()]);
  const { node: dense } = await tessera.remesh(id, { resolution: 12 });
  const { node, triangles } = await tessera.simplify(dense, { faces: 600 });
  expect(triangles).toBeLessThanOrEqual(600);
  expect(tessera.nodes().at(-1)).toMatchObject({ id: node, info: { triangles }, recipe: { source: dense } });
  expect(Math.min(...(await likeness(await modelOf(dense), await modelOf(node), { unlit: true })))).toBeGreaterThan(32);
  tessera.undo();
  expect(tessera.nodes().map(({ visible }) => visible)).toEqual([false, true]);
  await expect(tessera.simplify(dense, { faces: 0.5 })).rejects.toThrow('faces must be');
});

describe.skipIf(!CORPUS_URL)('real models', () => {
  test.for(['formats/obj/fuze/fuze.obj', ...(import.meta.env.RUNS_ALL ? ['gltf/CesiumMan.glb'] : [])])(
    '%s keeps its unlit colour to 28 dB',
    async (path, { annotate }) => {
      const [resolution, sidePx] = (await tessera.adapter()).software ? [64, 256] : [256, 1024];
      const [id] = await tessera.open([`${location.origin}${CORPUS_URL}/data/mesh/${path}`]);
      const source = await modelOf(id);
      expect(source.images).toHaveLength(1);
      const views = await likeness(source, await remeshed(id, { resolution }), { unlit: true }, sidePx);
      await annotate(`At ${resolution}: ${views.map((dB) => dB.toFixed(1)).join(', ')} dB`);
      expect(Math.min(...views)).toBeGreaterThanOrEqual(28);
    },
  );
});
