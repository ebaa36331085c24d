import { describe, expect, test } from 'vitest';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { OutOfMemoryError, UseAfterReleaseError } from '../gpu/errors.ts';
import { Gpu } from '../gpu/gpu.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { MeshChunks } from './mesh-chunks.ts';
import { expectColor, modelOf, pngOf, shape, square, TestStage, textureUse, unlit, type Shape } from './test-scene.ts';

describe('mesh memory at default limits', async () => {
  const { device } = await testGpu({ portable: true });
  const images = [0, 1, 2, 3, 4, 5].map((i) => pngOf(16, 16, (x, y) => [40 * i, 15 * x, 15 * y]));
  const textured = modelOf(
    images.map((_, i) => ({ ...square(1, -i), material: { baseColorTexture: textureUse(i) } })),
    images,
  );

  test('all returns after release, and the rasteriser can draw again', async () => {
    const stage = new TestStage(new Gpu(device));
    const first = await stage.show(textured, { wireframe: true });
    stage.rasteriser.release();
    expect(stage.gpu.memory.report().used).toBe(0);
    expect((await stage.show(textured, { wireframe: true })).words).toEqual(first.words);
  });

  test('a scene that has become empty holds only its targets', async () => {
    const stage = new TestStage(new Gpu(device));
    await stage.draw([]);
    const { used } = stage.gpu.memory.report();
    await stage.show(textured);
    await stage.draw([]);
    expect(stage.gpu.memory.report().used).toBe(used);
  });

  test('an upload that runs out of memory at any point leaves nothing', async () => {
    const gpu = new Gpu(device);
    const whole = await MeshChunks.upload(gpu, textured);
    const { used } = gpu.memory.report();
    whole.release();
    for (let budget = 0; budget < used; budget += 500) {
      gpu.memory.budget = budget;
      await expect(MeshChunks.upload(gpu, textured)).rejects.toThrow(OutOfMemoryError);
      await gpu.finished();
      expect(gpu.memory.report().used).toBe(0);
    }
  });

  test('empty and unplaced primitives take no memory', async () => {
    const gpu = new Gpu(device);
    const chunks = await MeshChunks.upload(gpu, modelOf([shape('triangles', []), { ...square(), at: [] }]));
    expect([chunks.meshes.placed.length, gpu.memory.report().used]).toEqual([0, 0]);
  });

  test('drawing after release is refused', async () => {
    const stage = new TestStage(new Gpu(device));
    const chunks = await MeshChunks.upload(stage.gpu, textured);
    chunks.release();
    await expect(stage.draw([{ meshes: chunks.meshes, worldFromModel: IDENTITY }])).rejects.toThrow(
      UseAfterReleaseError,
    );
  });

  test.each(['triangles', 'lines', 'points'] as const)('%s split into pieces look the same', async (kind) => {
    const random = seededRandom(5);
    const floats = (count: number) => Float32Array.from({ length: count }, () => 3 * random() - 1.5);
    const soup: Shape = {
      kind,
      positions: floats(3 * 200),
      normals: floats(3 * 200),
      uvs: [floats(2 * 200), floats(2 * 200)],
      colors: Uint8Array.from({ length: 4 * 200 }, () => 256 * random()),
      indices: Uint32Array.from({ length: kind === 'points' ? 0 : 180 }, () => 200 * random()),
      material: {
        baseColorTexture: textureUse(0),
        emissiveTexture: textureUse(1, { uvSet: 1 }),
        emissive: [0.3, 0.3, 0.3],
      },
    };
    const stage = new TestStage(new Gpu(device));
    const whole = await stage.show(modelOf([soup], images));
    Object.assign(stage.gpu.memory, { maxBindingSize: 400 });
    const chunks = await MeshChunks.upload(stage.gpu, modelOf([soup], images));
    expect(chunks.meshes.placed.length).toBeGreaterThan(3);
    expect(whole.coveredPx()).toBeGreaterThan(200);
    expect((await stage.draw([{ meshes: chunks.meshes, worldFromModel: IDENTITY }])).words).toEqual(whole.words);
  });

  test('a mesh whose positions pass the real binding limit is drawn', async () => {
    const stage = new TestStage(new Gpu(device));
    const vertexCount = Math.ceil(device.limits.maxStorageBufferBindingSize / 12) + 4;
    const positions = new Float32Array(3 * vertexCount);
    positions.set(square(1).positions!, 3 * (vertexCount - 4));
    const indices = square().indices!.map((index) => index + vertexCount - 4);
    const picture = await stage.show(modelOf([{ kind: 'triangles', positions, indices, material: unlit(0, 1, 0) }]));
    expect(picture.coveredPx()).toBe(256);
    expectColor(picture.color(16, 16), [0, 255, 0], 0);
  });
});
