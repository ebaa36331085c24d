import { expect, test } from 'vitest';
import { testGpu } from '../engine/gpu/test-gpu.ts';
import { lumpyStone } from '../ops/samples/scan-pair.ts';
import { errorsOverPoses } from './compare.ts';

const gpu = await testGpu({ portable: true });

test.skipIf(gpu.adapter.software)(
  'from 100 random poses, with 60% overlap and noise, 95 end within 0.1 degree',
  async () => {
    const errors = await errorsOverPoses(gpu, lumpyStone());
    expect(errors.filter((degrees) => degrees < 0.1).length).toBeGreaterThanOrEqual(95);
  },
);
