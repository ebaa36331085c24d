/** The first reading of a scene that is to be streamed: what it holds, and how it is cut. It runs in browsers. */
import pLimit from 'p-limit';
import { FormatError, refuse } from '../../formats/format-error.ts';
import { GLTF_FROM_TRAINER } from '../../formats/gltf/splat-attributes.ts';
import { trainerFrom, upAxisAfter } from '../../formats/splat-output/up-axis.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { joinProvenance, type Credit } from '../../geometry/models/provenance.ts';
import type { Cell } from '../../geometry/splats/cells.ts';
import { coreBoundsOf } from '../../geometry/splats/pack-splats.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SplatSource } from '../edit-splats-task.ts';
import { aligned, writtenPlace } from '../export-provenance.ts';
import { runInWorker } from '../worker/pool.ts';

export interface PlacedSource {
  readonly source: SplatSource;
  readonly transform: mat4.Mat4;
}

export interface SurveyOptions {
  /**
   * What the transforms lead to. `upright` axes have +Y up, and are turned to the trainers'. From a `file`'s own axes,
   * splats are turned so that they open the same way up. Those of a `node` stay, and only there may a source hold
   * meshes, which are left out.
   */
  readonly axes: 'upright' | 'file' | 'node';
  readonly maxShDegree?: ShDegree;
  readonly leafSplats: number;
  readonly warn: (message: string) => void;
}

export interface Piece {
  readonly source: SplatSource;
  /** For each of its sets, to the scene's axes. */
  readonly transforms: readonly mat4.Mat4[];
  /** Together they hold its splats' centres. */
  readonly boxes: readonly bounds.Bounds[];
}

export interface SurveyedScene {
  readonly pieces: readonly Piece[];
  readonly root: Cell;
  /** With any that are not numbers. */
  readonly count: number;
  readonly shDegree: ShDegree;
  readonly antialiased: boolean;
  readonly credits: readonly Credit[];
  /** Of the centres, without the outermost. */
  readonly core: bounds.Bounds;
}

/** Each holds a piece as floats: up to a quarter of a gigabyte. */
export const PIECES_AT_ONCE = 6;
const SAMPLES_PER_LEAF = 256;
const CORE_SAMPLES = 16384;

const piecesOf = async ({ source, transform }: PlacedSource, signal: AbortSignal): Promise<PlacedSource[]> =>
  (await runInWorker('cutIntoPieces', source, { signal })).map((piece) => ({ source: piece, transform }));

/** The points of several samples, each after its transform. */
function placedPoints(samples: readonly { sample: Float64Array; transform: mat4.Mat4 }[]): Float64Array {
  const points = new Float64Array(samples.reduce((sum, { sample }) => sum + sample.length, 0));
  let to = 0;
  for (const { sample, transform: m } of samples)
    for (let at = 0; at < sample.length; at += 3)
      for (let k = 0; k < 3; k++)
        points[to++] = m[k] * sample[at] + m[4 + k] * sample[at + 1] + m[8 + k] * sample[at + 2] + m[12 + k];
  return points;
}

export async function surveyScene(
  sources: readonly PlacedSource[],
  { axes, maxShDegree = 3, leafSplats, warn }: SurveyOptions,
  { signal, onProgress }: JobContext,
): Promise<SurveyedScene> {
  const files = sources.flatMap(({ source }) => source.assets.flatMap((asset) => asset.files));
  const megabytes = files.reduce((sum, { blob }) => sum + blob.size, 1) / 2 ** 20;
  // The number of splats is not known yet. Small files are sampled more densely, so that they have samples enough.
  const stride = Math.ceil(Math.min(leafSplats / SAMPLES_PER_LEAF, megabytes));
  const placed = (await pLimit(2).map(sources, (source) => piecesOf(source, signal))).flat();
  let done = 0;
  const read = await pLimit(PIECES_AT_ONCE).map(placed, async ({ source, transform }) => {
    const { sets, provenance, hasMeshes } = await runInWorker(
      'surveyPiece',
      { source, stride },
      { signal, isPart: true },
    );
    if (hasMeshes && axes !== 'node') throw new FormatError(source.assets[0].name, 'streamed SOG holds only splats');
    onProgress(++done / placed.length);
    return { source, transform, streams: sets, model: { provenance } };
  });
  const objects = axes === 'file' ? aligned(read) : read;
  const turn = axes === 'upright' ? GLTF_FROM_TRAINER : mat4.IDENTITY;
  if (axes !== 'node') writtenPlace(objects, 'sog', turn, warn);
  const sets = objects.flatMap((object) =>
    object.streams.map((set) => {
      const standing = axes === 'file' ? trainerFrom(upAxisAfter(set.upAxis, object.transform)) : turn;
      return { ...set, object, transform: mat4.multiply(standing, object.transform) };
    }),
  );
  const positions = placedPoints(sets);
  const step = 3 * Math.ceil(positions.length / 3 / CORE_SAMPLES);
  const core = coreBoundsOf([positions.filter((_, at) => at % step < 3)]) ?? refuse('it has no splats to export');
  const pieces = objects.map((object): Piece => {
    const own = sets.filter((set) => set.object === object);
    const transforms = own.map(({ transform }) => transform);
    const boxes = own.flatMap((set, index) => set.boxes.map((box) => bounds.transform(box, transforms[index])));
    return { source: object.source, transforms, boxes };
  });
  const antialiased = sets.every((set) => set.antialiased);
  if (!antialiased && sets.some((set) => set.antialiased))
    warn(
      "The file cannot say which splats were trained with Mip-Splatting's filter, so they will look a little thicker.",
    );
  return {
    pieces,
    root: await runInWorker('cutIntoCells', { positions, stride, leafSplats }, { signal }),
    count: sets.reduce((sum, set) => sum + set.count, 0),
    shDegree: Math.min(maxShDegree, Math.max(...sets.map((set) => set.shDegree))) as ShDegree,
    antialiased,
    credits: joinProvenance(objects.map(({ model }) => model.provenance))?.credits ?? [],
    core,
  };
}

/** Whether some of a piece's splats may lie in a space. A box was transformed apart from its splats, so it has some slack. */
export function mayReach({ boxes }: Piece, space: bounds.Bounds): boolean {
  const isBelow = (low: number, high: number): boolean => low <= high + 1e-6 * (Math.abs(low) + Math.abs(high));
  return boxes.some(({ min, max }) =>
    [0, 1, 2].every((axis) => isBelow(min[axis], space.max[axis]) && isBelow(space.min[axis], max[axis])),
  );
}
