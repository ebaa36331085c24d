/** Depth peeling: the see-through surfaces at each pixel as a few layers, from front to back. */
import { lensOf } from '../../geometry/cameras/camera.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Draw } from './draw-list.ts';
import { clearedColor, clearedDepth, encodeDraws, type Drawing } from './encode-draws.ts';
import type { FrameMemory } from './frame-memory.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, withAlpha } from './pipelines.ts';

const LAYER_COUNT = 4;

export const prepareLayers = (gpu: Gpu): Promise<Kernel> => gpu.kernels.compute({ name: 'raster/gather_layer' });

/** `blended` runs from far to near, which is the order that the last layer mixes all the remaining surfaces in. */
export function peelLayers(
  drawing: Drawing,
  gather: Kernel,
  memory: FrameMemory,
  blended: readonly Draw[],
  solidDepth: TextureHandle,
): TextureHandle {
  const { recorder, camera } = drawing;
  const { width, height } = camera;
  const shape = { width, height, layers: LAYER_COUNT, format: 'rg32uint' } as const;
  const layers = memory.texture('see-through layers', shape, GPUTextureUsage.STORAGE_BINDING);
  const color = memory.attachment('peeled colour', camera, COLOR_FORMAT);
  const depths = ['even', 'odd'].map((turn) => memory.attachment(`${turn} peeled depth`, camera, DEPTH_FORMAT));
  recorder.stage('see-through');
  recorder.renderPass(
    { colorAttachments: [], depthStencilAttachment: clearedDepth(recorder, depths[1], 1) },
    () => undefined,
  );
  for (let layer = 0; layer < LAYER_COUNT; layer++) {
    const [depth, peeledDepth] = [depths[layer % 2], depths[1 - (layer % 2)]];
    const alpha = layer < LAYER_COUNT - 1 ? 'peel' : 'remainder';
    const peeling = {
      ...drawing,
      shared: { ...drawing.shared, solidDepth, peeledDepth },
      kernelOf: (variant: Draw['variant']) => drawing.kernelOf(withAlpha(variant, alpha)),
    };
    recorder.renderPass(
      { colorAttachments: clearedColor(recorder, color), depthStencilAttachment: clearedDepth(recorder, depth) },
      (pass) => encodeDraws(peeling, pass, blended),
    );
    const bindings = { gathering: { lens: lensOf(camera), layer }, peeledColor: color, peeledDepth: depth, layers };
    recorder.dispatch(gather, bindings, [Math.ceil(width / 8), Math.ceil(height / 8)]);
  }
  return layers;
}
