import { arrange, partState } from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import { assembled, type Showing } from '../geometry/models/shown-model.ts';
import type { SplatStream } from '../geometry/splats/splats.ts';
import { transformSplats } from '../geometry/splats/transform-splats.ts';

/** As `shownModel`, for the model's sets of splats while they are not packed, and so can be moved. */
export function shownStreams(
  model: Model,
  streams: readonly SplatStream[],
  { edits, only }: Showing = {},
): SplatStream[] {
  const arrangement = arrange(model, assembled(edits), only);
  return streams.flatMap((stream) => {
    const { shown, moved } = partState(arrangement, stream.part);
    if (!shown) return [];
    return moved ? transformSplats(stream, moved) : stream;
  });
}
