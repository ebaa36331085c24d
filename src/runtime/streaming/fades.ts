/** Changes chunks' levels without popping: the new level fades in over the old one, and then the old one fades out. */
import { NO_LEVEL } from './choose-levels.ts';
import { pieceOf, type Piece, type Sighting } from './streamed-node.ts';

export const FADE_MS = 240;

interface Fading {
  readonly nowMs: number;
  /** 0 changes levels at once. */
  readonly fadeMs: number;
  /** Of both levels of all chunks together. */
  readonly mostSplats: number;
}

const countOf = ({ levels }: Sighting, level: number): number => (level === NO_LEVEL ? 0 : levels[level].count);

/** Moves each chunk towards its level in `chosen`, and gives what to draw. A change waits until the budget has room for it. */
export function fadeTowards(
  sightings: readonly Sighting[],
  chosen: Int8Array,
  { nowMs, fadeMs, mostSplats }: Fading,
): { pieces: Piece[]; isFading: boolean } {
  let [total, fading] = [0, 0];
  const due: number[] = [];
  sightings.forEach((sighting, at) => {
    const { stream, chunk } = sighting;
    const { shown, former, changedAtMs } = stream;
    const isThere = (level: number): boolean => level !== NO_LEVEL && stream.canDraw(stream.fileOf(chunk, level));
    // Nobody sees a hidden chunk change, and its fade would keep others waiting for room.
    const isHidden = stream.seen[chunk] === 0 && shown[chunk] !== chosen[at];
    if (isHidden || !isThere(shown[chunk])) [shown[chunk], former[chunk]] = [chosen[at], NO_LEVEL];
    if (nowMs - changedAtMs[chunk] >= fadeMs || !isThere(former[chunk])) former[chunk] = NO_LEVEL;
    if (former[chunk] !== NO_LEVEL) fading++;
    if (shown[chunk] !== chosen[at]) due.push(at);
    total += countOf(sighting, shown[chunk]) + countOf(sighting, former[chunk]);
  });

  // Chunks that lose splats go first, since they make room.
  const growth = (at: number): number =>
    countOf(sightings[at], chosen[at]) - countOf(sightings[at], sightings[at].stream.shown[sightings[at].chunk]);
  for (const at of due.sort(
    (a, b) => Math.sign(growth(a)) - Math.sign(growth(b)) || sightings[b].weight - sightings[a].weight,
  )) {
    const sighting = sightings[at];
    const { stream, chunk } = sighting;
    const { shown, former, changedAtMs } = stream;
    const count = countOf(sighting, chosen[at]);
    const hasRoom = total + count <= mostSplats;
    if (fadeMs > 0 && hasRoom && former[chunk] === NO_LEVEL && chosen[at] !== NO_LEVEL) {
      [former[chunk], shown[chunk], changedAtMs[chunk]] = [shown[chunk], chosen[at], nowMs];
      total += count;
      fading++;
    } else if (fading === 0 || (total > mostSplats && growth(at) < 0)) {
      total += count - countOf(sighting, shown[chunk]) - countOf(sighting, former[chunk]);
      [shown[chunk], former[chunk]] = [chosen[at], NO_LEVEL];
    }
  }

  const pieces: Piece[] = [];
  for (const sighting of sightings) {
    const { stream, chunk } = sighting;
    const { shown, former, changedAtMs } = stream;
    // A turn of the camera may bring more into view than the fades have left room for.
    if (total > mostSplats && former[chunk] !== NO_LEVEL) {
      total -= countOf(sighting, former[chunk]);
      former[chunk] = NO_LEVEL;
    }
    // One of the two is always at full strength, so nothing shows through.
    const done = former[chunk] === NO_LEVEL ? 1 : (nowMs - changedAtMs[chunk]) / fadeMs;
    const both = [
      pieceOf(sighting, shown[chunk], Math.min(1, 2 * done)),
      pieceOf(sighting, former[chunk], Math.min(1, 2 - 2 * done)),
    ];
    for (const piece of both) if (piece && piece.weight > 0) pieces.push(piece);
  }
  return { pieces, isFading: fading > 0 };
}
