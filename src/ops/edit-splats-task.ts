import type { AssetFiles } from '../formats/source.ts';
import type { Team } from '../formats/team/team.ts';
import type { Model } from '../geometry/models/model.ts';
import type { Showing } from '../geometry/models/shown-model.ts';
import { provenanceInFirst, type Provenance } from '../geometry/models/provenance.ts';
import { editPiece } from '../geometry/splats/edit-splats.ts';
import { packSplats } from '../geometry/splats/pack-splats.ts';
import type { SplatEdits } from '../geometry/splats/splat-edits.ts';
import type { Splats, SplatStream } from '../geometry/splats/splats.ts';
import { openStreams } from './open.ts';
import { shownStreams } from './shown-streams.ts';

/** A node's splats: its own file, any merged ones, and what has been done to them. */
export interface SplatSource {
  readonly assets: readonly AssetFiles[];
  readonly edits?: SplatEdits<Uint8Array>;
  /** If `assets` are a piece of the node's: how many splats its edits number before the piece's, and after them. */
  readonly around?: readonly [before: number, after: number];
  /** Leaves out and moves the sets of splats as their parts are. */
  readonly showing?: Showing;
}

export interface OpenedSplats {
  /** In the model's coordinates. Sets of which nothing is left are left out. */
  readonly streams: SplatStream[];
  /** The credits of all the files, and the georeference of the node's own. */
  readonly provenance?: Provenance;
  /** The node's own file also holds triangles, lines or points. */
  readonly hasMeshes: boolean;
}

export async function openSplatSource(
  { assets, edits, around = [0, 0], showing }: SplatSource,
  team?: Team,
): Promise<OpenedSplats> {
  let models: Model[] = [];
  const open = async (): Promise<SplatStream[]> => {
    const files = await Promise.all(assets.map((asset) => openStreams(asset, { team })));
    models = files.map(({ model }) => model);
    // The splats of a merged file belong to the first part of the node's own.
    return files.flatMap(({ streams }, file) => (file === 0 ? streams : streams.map((each) => ({ ...each, part: 0 }))));
  };
  const streams = (edits ? await editPiece(open, edits, around) : await open()).filter(({ count }) => count > 0);
  return {
    streams: showing ? shownStreams(models[0], streams, showing) : streams,
    provenance: provenanceInFirst(models.map(({ provenance }) => provenance)),
    hasMeshes: models[0].placements.length > 0,
  };
}

export const streamsOf = async (source: SplatSource): Promise<SplatStream[]> => (await openSplatSource(source)).streams;

export const packEdited = async (source: SplatSource): Promise<Splats[]> =>
  Promise.all((await streamsOf(source)).map((stream) => packSplats(stream)));
