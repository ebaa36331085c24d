import { LOOK, PROBE_FLOATS, type Probes } from '../../geometry/looks/appearance.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { withWorkspace } from '../mesh/work.ts';
import type { LookSampler, Sampling } from './look-sampler.ts';

/** The `LOOK` of the nearest surface for each probe. */
export function bakeVertices(
  gpu: Gpu,
  sample: LookSampler,
  { points, origin, spacing, slack }: Probes & Pick<Sampling, 'spacing' | 'slack'>,
  control: WorkControl,
): Promise<Uint32Array<ArrayBuffer>> {
  const total = points.length / PROBE_FLOATS;
  return withWorkspace(gpu, 2 * total, control, async (space) => {
    const all = new Uint32Array(LOOK.words * total);
    const reads: Promise<void>[] = [];
    const placeProbes: Sampling['placeProbes'] = (_, probes, { first, count }) =>
      gpu.device.queue.writeBuffer(probes.raw, 0, points, PROBE_FLOATS * first, PROBE_FLOATS * count);
    const takeLooks: Sampling['takeLooks'] = (recorder, looks, { first, count }) => {
      const read = recorder.read(looks, 4 * LOOK.words * count);
      reads.push(read.then((bytes) => all.set(new Uint32Array(bytes), LOOK.words * first)));
      // Its failure is reported below, unless a later batch fails first.
      reads.at(-1)!.catch(() => undefined);
    };
    await sample(space, { total, origin, spacing, slack, placeProbes, takeLooks }, control);
    await Promise.all(reads);
    return all;
  });
}
