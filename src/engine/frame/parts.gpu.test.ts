import { afterEach, describe, expect, test } from 'vitest';
import { lookAt, rayThrough, type Camera } from '../../geometry/cameras/camera.ts';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { arrange, arrangedModel, type ModelEdits, type PartEdit } from '../../geometry/models/arrange.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import { NO_PART, PartList } from '../../geometry/models/parts.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { batchesOf, layoutOf } from '../raster/batches.ts';
import { pngOf, square, textureUse, unlit } from '../raster/test-scene.ts';
import { parallelFrom, testTraces } from '../trace/test-traces.ts';
import { FrameRenderer } from './frame-renderer.ts';
import { GpuModel } from './gpu-model.ts';
import { ObjectBvh } from './object-bvh.ts';
import { DEFAULT_FRAME_SETTINGS, type FrameObject } from './request.ts';

/** A cell of the board is half a unit wide, and takes two pixels each way. */
const SIDE = 8;
const CAMERA = parallelFrom([0, 0, 8]);
const CELLS = Array.from({ length: SIDE * SIDE }, (_, cell) => cell);
const centerOf = (cell: number): Vec3 => [(cell % SIDE) / 2 - 1.75, 1.75 - Math.floor(cell / SIDE) / 2, 0];
const pixelOf = (cell: number): [number, number] => [2 * (cell % SIDE), 2 * Math.floor(cell / SIDE)];
const partOfCell = (cell: number): number => cell + 1 + Math.floor(cell / SIDE);
const shift = (position: Vec3): PartEdit['move'] => ({ position, rotation: [0, 0, 0, 1], scale: [1, 1, 1] });

/**
 * A part for each row, with one for each of its tiles below it. The tiles are single-sided, some are mirrored, and many
 * share a primitive. Each primitive lies elsewhere in its own space, so one that is drawn for another misses its cell.
 */
function board(): Model {
  const random = seededRandom(3);
  const primitives = Array.from({ length: 30 }, (_, i): Primitive => {
    const { positions: around, indices, uvs } = square(0.25);
    const positions = around!.map((value, at) => (at % 3 === 0 ? value + 5 * i : value));
    return {
      kind: 'triangles',
      positions,
      indices: indices!,
      uvs,
      material: i % 3,
      bounds: bounds.ofPositions(positions),
    };
  });
  const parts = new PartList();
  let row = NO_PART;
  const placements = CELLS.map((cell) => {
    if (cell % SIDE === 0) row = parts.add('row', NO_PART);
    const primitive = Math.floor(random() ** 2 * primitives.length);
    const placed = mat4.compose(centerOf(cell), [0, 0, 0, 1], [random() < 0.2 ? -1 : 1, 1, 1]);
    const modelFromPrimitive = mat4.multiply(placed, mat4.translation([-5 * primitive, 0, 0]));
    return { part: parts.add('tile', row), primitive, modelFromPrimitive };
  });
  const materials = [unlit(1, 0, 0), unlit(0, 1, 0), unlit(0, 0, 1), unlit(1, 0, 1)].map((each) => ({
    ...DEFAULT_MATERIAL,
    ...each,
    doubleSided: false,
  }));
  const variants = [{ name: 'pink', materials: { 0: 3, 4: 3, 5: 0 } }];
  return { ...EMPTY_MODEL, parts: parts.finish(), primitives, placements, materials, variants };
}

/** By cell, what the plain edited model has there. */
function expected(model: Model, edits: ModelEdits): { colors: string[]; parts: (number | undefined)[] } {
  const { placements, primitives, materials } = arrangedModel(model, edits);
  const found = CELLS.map((cell) =>
    placements.find(({ primitive, modelFromPrimitive }) => {
      const center = mat4.transformPoint(modelFromPrimitive, bounds.center(primitives[primitive].bounds));
      return vec3.distance(center, centerOf(cell)) < 0.01;
    }),
  );
  const colorOf = (primitive: number): number[] => materials[primitives[primitive].material].baseColor.slice(0, 3);
  return {
    colors: found.map((each) => (each ? colorOf(each.primitive) : [0, 0, 0]).map((value) => 255 * value).join()),
    parts: found.map((each) => each?.part),
  };
}

const EDITS: readonly ModelEdits[] = [
  {},
  { parts: { [partOfCell(10)]: { hidden: true } } },
  { parts: { 9: { hidden: true }, [partOfCell(63)]: { deleted: true } }, variant: 'pink' },
  {
    material: { baseColor: [0, 1, 1] },
    parts: {
      0: { hidden: true },
      9: { move: shift([0, 0.5, 0]), material: { baseColor: [1, 1, 0] } },
      [partOfCell(8)]: { hidden: true },
      [partOfCell(9)]: { move: shift([-0.5, 0, 0]), material: { baseColor: [1, 1, 1] } },
      [partOfCell(40)]: { move: { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [-1, 1, 1] } },
      [partOfCell(47)]: { hidden: true },
    },
  },
  { parts: Object.fromEntries(CELLS.filter((cell) => cell % 3).map((cell) => [partOfCell(cell), { hidden: true }])) },
  {},
];

describe('a model under an arrangement', async () => {
  const gpu = new Gpu((await testGpu({ portable: true })).device);
  const held = new HandleGroup();
  const renderer = new FrameRenderer(gpu);
  const { trace } = testTraces(gpu);
  const model = board();
  afterEach(() => held.release());

  const upload = async (source = model): Promise<GpuModel> => held.add(await GpuModel.upload(gpu, source));
  async function objectOf(uploaded: GpuModel, edits: ModelEdits, source = model): Promise<FrameObject> {
    const arrangement = arrange(source, edits);
    await uploaded.chunks.load(uploaded.chunks.neededBy(arrangement));
    return { model: uploaded.arranged(arrangement), worldFromModel: mat4.IDENTITY };
  }
  async function draw(objects: readonly FrameObject[], camera: Camera = CAMERA): Promise<Uint8Array> {
    await renderer.drawComplete({ objects, camera, settings: DEFAULT_FRAME_SETTINGS });
    return renderer.readPixels();
  }
  const colorsIn = (pixels: Uint8Array): string[] =>
    CELLS.map(pixelOf).map(([x, y]) => pixels.subarray(4 * (16 * y + x), 4 * (16 * y + x) + 3).join());

  test('is rasterised and picked as the edited model is, from one edit to the next', async () => {
    const [uploaded, bvh] = [await upload(), held.add(new ObjectBvh(gpu))];
    const rays = CELLS.map(pixelOf).map(([x, y]) => rayThrough(CAMERA, x + 0.6, y + 0.8));
    for (const edits of EDITS) {
      const object = await objectOf(uploaded, edits);
      const { colors, parts } = expected(model, edits);
      expect(colorsIn(await draw([object]))).toEqual(colors);
      await bvh.show([{ ...object, object: 7 }]);
      expect((await bvh.closestHits(rays)).map((hit) => hit?.part)).toEqual(parts);
      expect((await bvh.closestHits(rays, { object: 7 })).map((hit) => hit?.part)).toEqual(parts);
    }
  });

  test('is traced as the edited model is', async () => {
    const uploaded = await upload();
    for (const edits of EDITS.slice(2, 4)) {
      const { pixels } = await trace([await objectOf(uploaded, edits)], { samples: 1 });
      expect(colorsIn(pixels)).toEqual(expected(model, edits).colors);
    }
  });

  test('is drawn rightly when it has so many parts that an edit only amends its layout', async () => {
    const outOfView = {
      ...model.placements[0],
      part: model.parts.length,
      modelFromPrimitive: mat4.translation([0, 50, 0]),
    };
    const large = {
      ...model,
      parts: [...model.parts, { ...model.parts[1], parent: NO_PART, end: model.parts.length + 1 }],
      placements: [...model.placements, ...Array.from({ length: 1000 }, () => outOfView)],
    };
    const uploaded = await upload(large);
    const edits = [
      {},
      { parts: EDITS[3].parts },
      EDITS[1],
      { parts: { 0: { material: { baseColor: [1, 1, 1] } } } },
      {},
    ];
    const layouts = [];
    for (const each of edits) {
      const object = await objectOf(uploaded, each, large);
      expect(colorsIn(await draw([object]))).toEqual(expected(model, each).colors);
      layouts.push(layoutOf(object.model.meshes));
    }
    expect(layouts[1].batches[0]).toBe(layouts[0].batches[0]);
  });

  test('takes a draw call for each material and mirror, and a hide keeps its layout and its trees', async () => {
    const [uploaded, bvh] = [await upload(), held.add(new ObjectBvh(gpu))];
    const parts = { 9: { move: shift([0, 0, 1]), material: { metallic: 1 } } };
    const before = await objectOf(uploaded, { parts, explode: 1 });
    const after = await objectOf(uploaded, { parts: { ...parts, 1: { hidden: true } }, explode: 1 });
    expect(batchesOf(uploaded.meshes).flatMap(({ runs }) => runs)).toHaveLength(6);
    expect(after.model.meshes.placed).toBe(before.model.meshes.placed);
    for (const object of [before, after]) await bvh.show([{ ...object, object: 0 }]);
    expect(bvh.stats()).toMatchObject({ topBuilds: 1, refits: 1 });
  });

  test('can be shown twice in one picture, each time under its own', async () => {
    const uploaded = await upload();
    const rowsOf = (odd: number): ModelEdits['parts'] =>
      Object.fromEntries([0, 2, 4, 6].map((row) => [(row + odd) * (SIDE + 1), { hidden: true }]));
    const both = [{ parts: rowsOf(0) }, { parts: rowsOf(1), material: { baseColor: [1, 1, 1] as const } }];
    const [first, second] = both.map((edits) => expected(model, edits).colors);
    const objects = [await objectOf(uploaded, both[0]), await objectOf(uploaded, both[1])];
    expect(colorsIn(await draw(objects))).toEqual(first.map((color, i) => (color === '0,0,0' ? second[i] : color)));
  });

  test('blends a see-through part alone, and tints only the highlighted parts', async () => {
    const uploaded = await upload();
    const plain = expected(model, {}).colors;
    const changedIn = (pixels: Uint8Array): number[] => CELLS.filter((cell) => colorsIn(pixels)[cell] !== plain[cell]);
    const faint = await draw([
      await objectOf(uploaded, { parts: { [partOfCell(20)]: { material: { opacity: 0.2 } } } }),
    ]);
    expect(changedIn(faint)).toEqual([20]);
    expect(colorsIn(faint)[20]).toBe(plain[20].replace('255', '51'));
    const object = await objectOf(uploaded, {});
    expect(changedIn(await draw([{ ...object, highlighted: [0, partOfCell(30)] }]))).toEqual([
      ...CELLS.slice(0, 8),
      30,
    ]);
    expect(changedIn(await draw([object]))).toEqual([]);
  });

  test('stays sharp when its parts lie a billion units out', async () => {
    const far: Vec3 = [1e9 + 0.3, -3e8, 7e8];
    const rows = Array.from({ length: SIDE }, (_, row) => [row * (SIDE + 1), { move: shift(far) }]);
    const object = await objectOf(await upload(), { parts: Object.fromEntries(rows) });
    const camera = { ...CAMERA, worldFromView: lookAt(vec3.add(far, [0, 0, 8]), far, [0, 1, 0]) };
    expect(colorsIn(await draw([object], camera))).toEqual(expected(model, {}).colors);
  });

  test('has its splats hidden and moved with their parts', async () => {
    const block = randomSplats({ count: 20, seed: 1 });
    const splats = await packSplats({ count: 20, shDegree: 0, blocks: [block], part: 2 });
    const source = { ...EMPTY_MODEL, parts: model.parts, splats: [splats] };
    const uploaded = await upload(source);
    const moved = await draw([await objectOf(uploaded, { parts: { 0: { move: shift([1, 0, 0]) } } }, source)]);
    expect(moved.some((value, i) => i % 4 < 3 && value > 0)).toBe(true);
    expect(moved).toEqual(await draw([{ model: uploaded, worldFromModel: mat4.translation([1, 0, 0]) }]));
    expect(await draw([await objectOf(uploaded, { parts: { 0: { hidden: true } } }, source)])).toEqual(await draw([]));
  });

  test('holds only the chunks that are asked for, and a texture as long as any material uses it', async () => {
    const own = new Gpu(gpu.device, { budget: 64 * 500 });
    const textured = {
      ...model,
      images: [pngOf(4, 4, () => [255, 255, 255])],
      materials: model.materials.map((each) => ({ ...each, baseColorTexture: textureUse(0) })),
    };
    const only = (cell: number): ReturnType<typeof arrange> => {
      const others = CELLS.filter((each) => each !== cell).map((each) => [partOfCell(each), { hidden: true }]);
      return arrange(textured, { parts: Object.fromEntries(others) });
    };
    const textureCount = (): number => own.memory.report().owners.find(({ owner }) => owner === 'textures')?.count ?? 0;
    const { chunks } = held.add(await GpuModel.upload(own, textured, (all) => all.neededBy(only(0))));
    const first = chunks.loaded;
    expect([first.length, textureCount()]).toEqual([2, 1]);
    await chunks.load(chunks.neededBy());
    expect([chunks.meshes.placed.length, textureCount()]).toEqual([CELLS.length, 1]);
    chunks.evict(first);
    expect(chunks.meshes.placed.some(({ part }) => part === partOfCell(0))).toBe(false);
    expect(textureCount()).toBe(1);
    chunks.evict(chunks.loaded);
    expect(own.memory.report().used).toBe(0);
  });
});
