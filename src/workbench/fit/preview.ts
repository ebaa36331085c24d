import type { SplatParameters } from '../../engine/fit/parameters.ts';
import { prepareWriteStored } from '../../engine/fit/stored.ts';
import { GpuModel } from '../../engine/frame/gpu-model.ts';
import type { Bounds } from '../../geometry/maths/bounds.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import type { Splats } from '../../geometry/splats/splats.ts';
import type { Engine } from '../../runtime/engine.ts';
import { Changes } from '../../runtime/watch.ts';
import type { NodeId } from '../../scene/document.ts';

export interface Preview {
  /** Shows the splats as they are now, unless that was done a moment ago. */
  refresh(): void;
  release(): void;
}

/** Each frame of the viewport is time taken from the fit. */
const REFRESH_MS = { hardware: 80, software: 3000 };

/** Lets the viewport draw splats while they are trained. They never leave the GPU. */
export async function showPreview(
  engine: Engine,
  node: NodeId,
  parameters: SplatParameters,
  bounds: Bounds,
): Promise<Preview> {
  const { gpu } = engine;
  const { capacity: count, shDegree, origin } = parameters;
  const write = await prepareWriteStored(gpu);
  const pages = parameters.ranges.map(({ count: slots }) => ({
    count: slots,
    centers: new Uint32Array(4 * slots),
    shapes: new Uint32Array(5 * slots),
    sh: new Uint16Array(slots * halvesPerRow(shDegree)),
  }));
  const splats: Splats = { count, dropped: 0, shDegree, hasPalette: false, pages, origin, bounds, coreBounds: bounds };
  const model = await GpuModel.upload(gpu, { ...EMPTY_MODEL, splats: [splats] });
  const written = new Changes();
  let nextMs = 0;
  const refresh = (): void => {
    if (performance.now() < nextMs) return;
    nextMs = performance.now() + REFRESH_MS[gpu.adapter.software ? 'software' : 'hardware'];
    gpu.submit('fit preview', (recorder) => write(recorder, parameters, model.splats[0].pages));
    written.announce();
  };
  refresh();
  const release = engine.overrides.add({
    apply: (objects) => objects.map((object) => (object.node === node ? { ...object, model } : object)),
    follows: { sources: [written] },
    release: () => model.release(),
  });
  return { refresh, release };
}
