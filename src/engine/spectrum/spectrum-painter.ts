import type { Gpu } from '../gpu/gpu.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { SPECTRUM_COLORS, SPECTRUM_RANGE_DB } from './color-map.ts';
import type { Spectrum } from './spectrum.ts';

/** Draws the centred log modulus over the whole target: -0.5 to 0.5 cycles per pixel both ways, so that angles are true. */
export type SpectrumPainter = (
  recorder: Recorder,
  spectrum: Pick<Spectrum, 'crop' | 'power'>,
  target: GPUTexture,
) => void;

export async function prepareSpectrumPainter(gpu: Gpu, format: GPUTextureFormat): Promise<SpectrumPainter> {
  const kernel = await gpu.kernels.render({
    name: 'spectrum/paint',
    constants: { COLOR_COUNT: `${SPECTRUM_COLORS.length}u` },
    vertex: { entryPoint: 'cover' },
    fragment: { entryPoint: 'paint', targets: [{ format }] },
  });
  const colors = SPECTRUM_COLORS.map((color) => [...color.map((channel) => channel / 255), 1]);
  const { low: lowDb, high: highDb } = SPECTRUM_RANGE_DB;
  return (recorder, { crop, power }, target) => {
    const view = { bins: [crop.width, crop.height], sizePx: [target.width, target.height], lowDb, highDb, colors };
    recorder.stage('log modulus');
    recorder.renderPass(
      { colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }] },
      (pass) => {
        pass.setPipeline(kernel.pipeline);
        pass.setBindGroup(0, recorder.bindGroup(kernel, 0, { view, power }));
        pass.draw(3);
      },
    );
  };
}
