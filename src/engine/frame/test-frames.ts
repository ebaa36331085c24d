/** Small scenes for the tests of frames, and their comparison with the CPU twin. */
import { expect } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { lookAt, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import type { ShDegree, SplatBlock, SplatStream } from '../../geometry/splats/splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { drawOnCpu, type TwinPicture, type TwinScene } from '../splats/cpu-twin.ts';
import { FrameRenderer, type FrameReport } from './frame-renderer.ts';
import { GpuModel } from './gpu-model.ts';
import { DEFAULT_FRAME_SETTINGS, type FrameObject, type FrameSettings } from './request.ts';

export const CAMERA: Camera = {
  worldFromView: lookAt([1, 0.8, -2.4], [0, 0, 0], [0, 1, 0]),
  width: 101,
  height: 70,
  fx: 110,
  fy: 120,
  near: 0.2,
};

type Cloud = FrameObject & { readonly block: SplatBlock };
type DrawOptions = Partial<FrameSettings> & { readonly camera?: Camera; readonly renderer?: FrameRenderer };

interface Drawn {
  readonly renderer: FrameRenderer;
  readonly report: FrameReport;
  readonly pixels: Uint8Array;
}

interface TestFrames {
  readonly splatObject: (
    block: SplatBlock,
    worldFromModel?: mat4.Mat4,
    stream?: Partial<SplatStream>,
  ) => Promise<Cloud>;
  /** An unlit sheet, white by default, facing the camera at view depth z, from the picture's left edge to a column. */
  readonly wall: (z: number, untilPx: number, material?: Partial<Material>) => Promise<FrameObject>;
  readonly draw: (objects: readonly FrameObject[], options?: DrawOptions) => Promise<Drawn>;
  /** `forTwin` tells the twin what the options mean, where it does not take them as they are. */
  readonly expectTwin: (
    objects: readonly Cloud[],
    options?: DrawOptions,
    forTwin?: Partial<TwinScene>,
  ) => Promise<Drawn & { twin: TwinPicture }>;
}

export function testFrames(gpu: Gpu): TestFrames {
  const splatObject: TestFrames['splatObject'] = async (block, worldFromModel = mat4.IDENTITY, stream = {}) => {
    const shDegree = (Math.round(Math.sqrt(block.sh!.length / block.count / 3 + 1)) - 1) as ShDegree;
    const splats = await packSplats({ count: block.count, shDegree, blocks: [block], ...stream });
    return { block, worldFromModel, model: await GpuModel.upload(gpu, { ...EMPTY_MODEL, splats: [splats] }) };
  };

  const wall: TestFrames['wall'] = async (z, untilPx, material = {}) => {
    const right = ((untilPx - CAMERA.width / 2) / CAMERA.fx) * z;
    const positions = Float32Array.of(-9, -9, z, right, -9, z, right, 9, z, -9, 9, z);
    const indices = Uint32Array.of(0, 1, 2, 0, 2, 3);
    const model = await GpuModel.upload(gpu, {
      ...EMPTY_MODEL,
      primitives: [{ kind: 'triangles', positions, indices, material: 0, bounds: bounds.ofPositions(positions) }],
      placements: [{ part: 0, primitive: 0, modelFromPrimitive: mat4.IDENTITY }],
      materials: [{ ...DEFAULT_MATERIAL, unlit: true, baseColor: [1, 1, 1, 1], ...material }],
    });
    return { model, worldFromModel: CAMERA.worldFromView };
  };

  const draw: TestFrames['draw'] = async (objects, options = {}) => {
    // A device without subgroups is the one at default limits. There, even a software GPU blends as a hardware one does.
    const blendUnit = gpu.adapter.subgroupSize ? undefined : 'patches';
    const { camera = CAMERA, renderer = new FrameRenderer(gpu, { blendUnit }), ...settings } = options;
    const frame = await renderer.drawComplete({
      objects,
      camera,
      settings: { ...DEFAULT_FRAME_SETTINGS, ...settings },
    });
    return { renderer, report: await frame.report, pixels: await renderer.readPixels() };
  };

  const expectTwin: TestFrames['expectTwin'] = async (objects, options = {}, forTwin = {}) => {
    const drawn = await draw(objects, options);
    const color = options.background ?? [0, 0, 0];
    const twin = drawOnCpu({
      objects,
      camera: CAMERA,
      ...options,
      backdrop: () => ({ color, z: Infinity }),
      ...forTwin,
    });
    expect(twin.tiles.reduce((sum, tile) => sum + tile.blended, 0)).toBeGreaterThan(100);
    expect(psnr(drawn.pixels, twin.pixels)).toBeGreaterThan(55);
    return { ...drawn, twin };
  };

  return { splatObject, wall, draw, expectTwin };
}
