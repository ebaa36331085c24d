import type { Gpu } from '../gpu/gpu.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Projected } from './project.ts';
import type { Region } from './tiles.ts';

/** How many splats' spans cover each tile of the region, by rows. It needs no tile lists. Record it before the sort. */
export type CensusStage = (recorder: Recorder, projected: Projected, region: Region) => Promise<Int32Array>;

const WORKGROUP_SIZE = 256;

export async function prepareCensus(gpu: Gpu): Promise<CensusStage> {
  const kernel = await gpu.kernels.compute({ name: 'splats/census' });
  return (recorder, { depthKeys, footprintPages }, { size: [columns, rows] }) => {
    const cornersPerRow = columns + 1;
    const bytes = 4 * cornersPerRow * (rows + 1);
    const corners = recorder.scratch('tile census', bytes);
    recorder.clear(corners);
    for (const { buffer: footprints, first, count } of footprintPages) {
      const census = { firstSlot: first, count, cornersPerRow };
      recorder.dispatch(kernel, { census, depthKeys, footprints, corners }, Math.ceil(count / WORKGROUP_SIZE));
    }
    return recorder.read(corners, bytes).then((read) => {
      const [steps, counts] = [new Int32Array(read), new Int32Array(columns * rows)];
      for (let y = 0, tile = 0; y < rows; y++) {
        for (let x = 0, inRow = 0; x < columns; x++, tile++) {
          inRow += steps[y * cornersPerRow + x];
          counts[tile] = inRow + (y > 0 ? counts[tile - columns] : 0);
        }
      }
      return counts;
    });
  };
}
