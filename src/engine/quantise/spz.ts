import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import { SPZ_COLOR_SCALE, spzColumnBytes, type SpzQuantiser } from '../../geometry/splats/quantiser.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { workgroupsFor } from '../select/pages.ts';
import type { Table } from './table.ts';

/** Few reads keep the compressors fed, and small ones keep the page responsive. */
const STRETCH_BYTES = 8 << 20;

export async function prepareSpz(gpu: Gpu): Promise<(table: Table) => Pick<SpzQuantiser, 'columns'>> {
  const kernel = await gpu.kernels.compute({ name: 'quantise/spz', constants: { SPZ_COLOR_SCALE } });
  return ({ count, shDegree, columns }) => ({
    async *columns(fractionalBits) {
      const layout = { stepsPerUnit: 2 ** fractionalBits, quadsPerRow: halvesPerRow(shDegree) / 4 };
      for (const [column, bytesPerSplat] of spzColumnBytes(shDegree).entries()) {
        for (let firstByte = 0; firstByte < count * bytesPerSplat; firstByte += STRETCH_BYTES) {
          const byteCount = Math.min(STRETCH_BYTES, count * bytesPerSplat - firstByte);
          const [stretch, words] = [
            { ...layout, column, bytesPerSplat, firstByte, byteCount },
            Math.ceil(byteCount / 4),
          ];
          const bytes = await gpu.submit('SPZ column', (recorder) => {
            const outputWords = recorder.scratch('SPZ column', 4 * words);
            recorder.dispatch(kernel, { ...columns, stretch, outputWords }, workgroupsFor(words));
            return recorder.read(outputWords, 4 * words);
          });
          yield new Uint8Array(bytes, 0, byteCount);
        }
      }
    },
  });
}
