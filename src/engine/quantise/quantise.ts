/** The quantisers of SOG and SPZ for splats that are on the GPU; see `geometry/splats/quantiser.ts`. */
import type { GpuQuantisers, Quantiser, QuantiserLayout } from '../../geometry/splats/quantiser.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import { compileCluster } from './cluster.ts';
import { prepareSog } from './sog.ts';
import { prepareSpz } from './spz.ts';
import { gatherTable, measureTable, type SetToGather, type Table } from './table.ts';

/** The buffers belong to `held`, which must be kept until the file is written. */
export function quantisersOf(
  gpu: Gpu,
  sets: readonly SetToGather[],
  held: HandleGroup,
  signal?: AbortSignal,
): GpuQuantisers {
  async function quantiser<Stages>(
    layout: QuantiserLayout,
    preparing: Promise<(table: Table) => Stages>,
  ): Promise<Quantiser & Stages> {
    const [table, stagesOf] = await Promise.all([gatherTable(gpu, sets, layout, held), preparing]);
    return {
      ...stagesOf(table),
      count: table.count,
      extent: () => measureTable(gpu, table),
      pullIn: async (center, reach) => (await measureTable(gpu, table, center, reach)).moved,
    };
  }
  return {
    sog(layout) {
      const sog = quantiser(layout, prepareSog(gpu, held, signal));
      // They are needed last, and a failure to compile them is reported then.
      if (layout.shDegree > 0 && !layout.keepsPalette) compileCluster(gpu, layout.shDegree).catch(() => undefined);
      return sog;
    },
    spz: (layout) => quantiser(layout, prepareSpz(gpu)),
  };
}
