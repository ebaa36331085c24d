/** The gradients of a linear loss, for tests and the benchmark. */
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { relativeL2Error } from '../fft/reference-dft.ts';

/** dL/dcolour of the loss that sums each value times sin(0.05 x + 0.08 y + channel). */
export const wavyGradient = ({ width, height }: Size): Float32Array<ArrayBuffer> =>
  new Float32Array(3 * width * height).map((_, i) => {
    const pixel = Math.floor(i / 3);
    return Math.sin(0.05 * (pixel % width) + 0.08 * Math.floor(pixel / width) + (i % 3));
  });

export const relativeError = (found: ArrayLike<number>, wanted: ArrayLike<number>): number =>
  found.length === wanted.length ? relativeL2Error(found, wanted) : Infinity;

export const GRADIENT_FIELDS = ['positions', 'logScales', 'rotations', 'opacities', 'dc', 'sh'] as const;

type GradientField = (typeof GRADIENT_FIELDS)[number];
type Loss = (block: SplatBlock) => number;

/** In doubles, over a step so small that no splat crosses a threshold. That of opacity is by its logit. */
export function slopeOnCpu(loss: Loss, block: SplatBlock, field: GradientField, direction: ArrayLike<number>): number {
  const moved = (step: number): number => {
    const along = (value: number, i: number): number =>
      value + step * direction[i] * (field === 'opacities' ? value * (1 - value) : 1);
    return loss({ ...block, [field]: Float64Array.from(block[field]!, along) });
  };
  return (moved(1e-9) - moved(-1e-9)) / 2e-9;
}

/** The slope by each value of a field. */
export function slopesOnCpu(loss: Loss, block: SplatBlock, field: GradientField): number[] {
  const none = Array.from(block[field]!, () => 0);
  return none.map((_, i) => slopeOnCpu(loss, block, field, none.with(i, 1)));
}

/** Under the names and in the layouts of the corpus's files. */
export function asReference(gradients: SplatBlock): Record<string, ArrayLike<number>> {
  const { count, positions, logScales, rotations, opacities, dc, sh = new Float32Array() } = gradients;
  const width = sh.length / count;
  const all = new Float32Array(count * (3 + width));
  for (let i = 0; i < count; i++)
    all.set([...dc.subarray(3 * i, 3 * i + 3), ...sh.subarray(width * i, width * (i + 1))], (3 + width) * i);
  return { position: positions, log_scale: logScales, rotation: rotations, opacity_logit: opacities, sh: all };
}
