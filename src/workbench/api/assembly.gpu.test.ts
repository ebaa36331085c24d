import { Document, WebIO } from '@gltf-transform/core';
import { KHRLightsPunctual, KHRMaterialsUnlit, KHRMaterialsVariants } from '@gltf-transform/extensions';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { pngOf } from '../../engine/raster/test-scene.ts';
import { tessellate } from '../../ops/samples/surface.ts';
import { drawListOf } from '../../runtime/draw-list.ts';
import { updateNode } from '../../scene/edits.ts';
import { Workbench } from '../workbench.ts';
import { startForSuite } from './test-start.ts';
import { scriptingApi } from './tessera.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const BUDGET = 6_000_000;
const SIDE_PX = 16;
const redOf = (sheet: number): number => 12 * (sheet + 1);

/**
 * Unlit sheets, one behind another, that take 0.6 MB each on the GPU, and 0.1 MB more in the BVH. Each is a part with a
 * lamp, and a texture of its own red. The variant "Blue" turns them all blue.
 */
async function sheets(count: number): Promise<{ path: string; blob: Blob }> {
  const document = new Document();
  const extensions = [KHRLightsPunctual, KHRMaterialsUnlit, KHRMaterialsVariants];
  const [lights, unlit, variants] = extensions.map((extension) => document.createExtension(extension));
  const plain = () => document.createMaterial().setExtension('KHR_materials_unlit', unlit.createUnlit());
  const blue = variants.createMapping().setMaterial(plain().setBaseColorFactor([0, 0, 1, 1]));
  blue.addVariant(variants.createVariant('Blue'));
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const { positions, indices } = tessellate((u, v) => [8 * u - 4, 8 * v - 4, 0], 32, 32);
  const soup = Float32Array.from([...indices].flatMap((index) => [...positions.subarray(3 * index, 3 * index + 3)]));
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  for (let sheet = 0; sheet < count; sheet++) {
    const { bytes, mimeType } = pngOf(256, 256, () => [redOf(sheet), 0, 0]);
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor('VEC3', soup.slice()))
      .setAttribute(
        'NORMAL',
        accessor(
          'VEC3',
          soup.map((_, i) => Number(i % 3 === 2)),
        ),
      )
      .setAttribute('TEXCOORD_0', accessor('VEC2', new Float32Array(2 * indices.length)))
      .setMaterial(plain().setBaseColorTexture(document.createTexture().setImage(bytes).setMimeType(mimeType)))
      .setExtension('KHR_materials_variants', variants.createMappingList().addMapping(blue));
    const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
    node.setExtension('KHR_lights_punctual', lights.createLight().setType('point'));
    scene.addChild(node.setTranslation([0, 0, -sheet / 10]));
  }
  const bytes = await new WebIO().registerExtensions(extensions).writeBinary(document);
  return { path: 'sheets.glb', blob: new Blob([bytes]) };
}

async function open(count: number): Promise<string> {
  await tessera.open([await sheets(count)], { keepCoordinates: true });
  tessera.setCamera({ position: [0.01, 0.02, 4], target: [0.01, 0.02, 0] });
  await tessera.idle();
  return tessera.nodes()[0].id;
}

const editParts = (id: string, parts): void => workbench.history.edit('Edit parts', updateNode(id, { parts }));

async function middle(): Promise<{ color: number[]; part: number | undefined }> {
  const { pixels } = await tessera.render({ camera: 'viewport', width: 1, height: 1 });
  return { color: [...pixels.subarray(0, 3)], part: (await tessera.pick(SIDE_PX / 2, SIDE_PX / 2))?.part };
}

function takeAlerts(): string[] {
  const messages = workbench.session.getState().alerts.map(({ message }) => message);
  workbench.session.setState({ alerts: [] });
  return messages;
}

startForSuite(workbench, { budget: BUDGET });
beforeAll(() => {
  workbench.runtime.screen.attach({ present() {} });
  workbench.runtime.screen.resize(SIDE_PX, SIDE_PX);
});

afterEach(async () => {
  workbench.history.reset();
  await tessera.idle();
  expect(takeAlerts()).toEqual([]);
  expect((await tessera.memory()).used).toBe(0);
});

test('an assembly of twice the memory budget, with its parts shown in turn, stays within it', async () => {
  const count = 18;
  const id = await open(count);
  expect(takeAlerts()).toEqual([expect.stringMatching(/^sheets\.glb: these parts do not fit/)]);
  await expect(tessera.render()).rejects.toThrow('the picture would lack it');
  const all = Array.from({ length: count }, (_, part) => part);
  for (const shown of [...all, 0]) {
    editParts(id, Object.fromEntries(all.filter((part) => part !== shown).map((part) => [part, { hidden: true }])));
    expect(await middle()).toEqual({ color: [redOf(shown), 0, 0], part: shown });
  }
  const { peak, owners } = (await workbench.runtime.engine()).gpu.memory.report();
  expect(owners.find(({ owner }) => owner === 'bvh').bytes).toBeGreaterThan(2048 * 40);
  expect(peak).toBeGreaterThan(0.8 * BUDGET);
  expect(peak).toBeLessThanOrEqual(BUDGET);
});

test('a variant is drawn, undone, and refused if the file lacks it', async () => {
  const id = await open(1);
  expect(tessera.nodes()[0].info.variants).toEqual(['Blue']);
  tessera.setVariant(id, 'Blue');
  expect((await middle()).color).toEqual([0, 0, 255]);
  expect(() => tessera.setVariant(id, 'Green')).toThrow('sheets.glb has no variant "Green"');
  tessera.undo();
  expect((await middle()).color).toEqual([redOf(0), 0, 0]);
});

test("the file's lights, picks and raycasts follow their parts", async () => {
  const id = await open(2);
  editParts(id, {
    0: { hidden: true },
    1: { move: { position: [0, 0, 1], rotation: [0, 0, 0, 1], scale: [1, 1, 1] } },
  });
  expect(await middle()).toEqual({ color: [redOf(1), 0, 0], part: 1 });
  const { lights } = drawListOf(await workbench.runtime.engine()).settings;
  expect(lights.map(({ position }) => position[2])).toEqual([expect.closeTo(0.9)]);
  expect((await tessera.raycast([0.01, 0.02, -4, 0, 0, 1]))[0]).toBeCloseTo(4.9);
});
