import { describe, expect, test } from 'vitest';
import { prepareDifferentiable } from '../engine/fit/differentiable.ts';
import { CORPUS_URL, DEVICE_KINDS, testGpu } from '../engine/gpu/test-gpu.ts';
import { Corpus } from './corpus.ts';
import { gradientErrors } from './fit.ts';

describe.skipIf(!CORPUS_URL).each(DEVICE_KINDS)('the backward pass at $kind', async (options) => {
  const gpu = await testGpu(options);

  // A software GPU has time for one variant. Both are checked against finite differences there.
  test.skipIf(gpu.adapter.software && !options.portable)(
    'gives the CUDA rasterisers’ gradients within 1%',
    async () => {
      const errors = await gradientErrors(gpu, await prepareDifferentiable(gpu), new Corpus(CORPUS_URL));
      expect(Object.keys(errors)).toHaveLength(5);
      for (const [name, error] of Object.entries(errors)) expect(error, name).toBeLessThan(0.01);
    },
  );
});
