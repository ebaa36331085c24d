import type { AssetFiles } from '../formats/source.ts';
import { editSplats } from '../geometry/edit-splats.ts';
import { packSplats } from '../geometry/pack-splats.ts';
import type { SplatEdits } from '../geometry/splat-edits.ts';
import type { Splats, SplatStream } from '../geometry/splats.ts';
import { openStreams } from './open.ts';

/** A node's splats: its own file, any merged ones, and what has been done to them. */
export interface SplatSource {
  readonly assets: readonly AssetFiles[];
  readonly edits?: SplatEdits<Uint8Array>;
}

/** In the model's coordinates. Sets of which nothing is left are left out. */
export async function streamsOf({ assets, edits }: SplatSource): Promise<SplatStream[]> {
  const open = async (): Promise<SplatStream[]> =>
    (await Promise.all(assets.map((asset) => openStreams(asset)))).flatMap(({ streams }) => streams);
  return (edits ? await editSplats(open, edits) : await open()).filter(({ count }) => count > 0);
}

export const packEdited = async (source: SplatSource): Promise<Splats[]> =>
  Promise.all((await streamsOf(source)).map((stream) => packSplats(stream)));
