/** SPZ version 3, which every reader of the format knows. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { spzColumnBytes, type SpzQuantiser } from '../../geometry/splats/quantiser.ts';
import { shValueCount } from '../../geometry/splats/splats.ts';
import { asGzip, DEFLATE_PIECE_BYTES, joinDeflated } from '../deflate/join.ts';
import type { PlainPiece } from '../deflate/piece.ts';
import { refuse } from '../format-error.ts';
import { pullInStrays } from '../splat-output/strays.ts';
import { farthestOf, warnOfCoarseness, type SplatTraits, type WriteContext } from '../splat-output/writer.ts';
import { inOrder, type Team } from '../team/team.ts';

const [MAGIC, VERSION] = [0x5053474e, 3];
const LARGEST_COORDINATE = 2 ** 23 - 1;
/** Steps of a quarter millimetre in a scene that counts in metres, as in Niantic's files. */
const USUAL_FRACTIONAL_BITS = 12;
/** A scene counts as no larger than this, whatever strays it has. */
const BULK_RADII = 16;

/** The SH takes the longer search for matches, so its pieces are smaller, or a small scene would keep few workers busy. */
const SH_PIECE_BYTES = DEFLATE_PIECE_BYTES / 4;
const BYTES_BEFORE_SH = spzColumnBytes(0).reduce((sum, bytes) => sum + bytes);

const piecesFor = (count: number, { shDegree }: SplatTraits): number =>
  count * (BYTES_BEFORE_SH / DEFLATE_PIECE_BYTES + shValueCount(shDegree) / SH_PIECE_BYTES);

export const hireForSpz = (team: Team, count: number, traits: SplatTraits): Team => team.hire(piecesFor(count, traits));

const mostFractionalBits = (box: bounds.Bounds): number => Math.floor(Math.log2(LARGEST_COORDINATE / farthestOf(box)));

/** Fewer than usual where the scene would not fit, and more for one that is smaller than a unit. It may move strays. */
async function chooseFractionalBits(splats: SpzQuantiser, context: WriteContext): Promise<number> {
  const { box, bulk } = await pullInStrays(splats, (each) => 2 ** -Math.min(23, mostFractionalBits(each)), context);
  if (mostFractionalBits(box) < 0) refuse('it reaches too far from the origin for an SPZ; export a PLY');
  const size = Math.min(bounds.longestSide(box), BULK_RADII * bulk.radius);
  const wanted = USUAL_FRACTIONAL_BITS + Math.max(0, -Math.floor(Math.log2(size)));
  const bits = Math.min(wanted, 23, mostFractionalBits(box));
  warnOfCoarseness(box, context, 2 ** -bits);
  return bits;
}

/** The splats must be in the format's own axes: right, up, back. `context.team` is the one from `hireForSpz`. */
export async function writeSpz(splats: SpzQuantiser, traits: SplatTraits, context: WriteContext): Promise<Blob> {
  const [{ count }, fractionalBits] = [splats, await chooseFractionalBits(splats, context)];
  const flags = traits.shDegree | (fractionalBits << 8) | (traits.antialiased ? 1 << 16 : 0);
  async function* pieces(): AsyncGenerator<PlainPiece> {
    yield { plain: new Uint8Array(Uint32Array.of(MAGIC, VERSION, count, flags).buffer) };
    let untilSh = count * BYTES_BEFORE_SH;
    for await (const bytes of splats.columns(fractionalBits)) {
      const step = untilSh > 0 ? DEFLATE_PIECE_BYTES : SH_PIECE_BYTES;
      for (let at = 0; at < bytes.length; at += step)
        yield { plain: bytes.slice(at, at + step), isThorough: untilSh <= 0 };
      untilSh -= bytes.length;
    }
  }
  const deflated = await joinDeflated(inOrder(context.team, 'deflate', pieces()), context.spool(), (done) =>
    context.progress(Math.min(1, done / piecesFor(count, traits))),
  );
  return new Blob(asGzip(deflated), { type: 'application/octet-stream' });
}
