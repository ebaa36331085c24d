/** The look of a photo that was not fitted to, from its Exif exposure and from the photos taken before, after and near it. */
import { clamp } from '../maths/clamp.ts';
import type { Mat4 } from '../maths/mat4.ts';
import type { Look } from './corrections.ts';

/** All that is known of a photo without its pixels. */
export interface Circumstances {
  /** Its place in order of name. */
  readonly index: number;
  readonly worldFromView: Mat4;
  readonly exposure?: number;
}

export interface KnownLook extends Circumstances {
  readonly look: Look;
}

const NEIGHBOURS = 4;
/** They are looked for among so many photos before and after, and so many spread over the capture. */
const [NEAR_CANDIDATES, FAR_CANDIDATES] = [32, 256];
/** Where a pose's matrix has these columns. */
const [FORWARD_AT, POSITION_AT] = [8, 12];
/** How many photos are predicted from the others, to learn how far neighbours can be trusted. */
const TRIALS = 128;
/** Pixel values follow about this power of the light. */
const DISPLAY_POWER = 1 / 2.2;

const dot = (a: Look, b: Look): number => a.reduce((sum, value, i) => sum + value * b[i], 0);

const weightedSum = (looks: readonly Look[], weights: readonly number[]): Look =>
  looks[0].map((_, at) => looks.reduce((sum, look, i) => sum + weights[i] * look[at], 0));

/** The line through the looks against their exposures, by least squares. Without exposures it is their mean. */
function exposureTrend(known: readonly KnownLook[]): (photo: Circumstances) => Look {
  const stated = known.flatMap(({ exposure }) => (exposure ? exposure ** DISPLAY_POWER : []));
  const usual = stated.reduce((sum, value) => sum + value, 0) / stated.length;
  const excess = ({ exposure }: Circumstances): number =>
    exposure && usual ? exposure ** DISPLAY_POWER / usual - 1 : 0;
  const [looks, excesses] = [known.map(({ look }) => look), known.map(excess)];
  const spread = dot(excesses, excesses) + 1e-3;
  const mean = weightedSum(
    looks,
    looks.map(() => 1 / looks.length),
  );
  const slope = weightedSum(
    looks,
    excesses.map((value) => value / spread),
  );
  return (photo) => weightedSum([mean, slope], [1, excess(photo)]);
}

/** `distance` is the usual one from a camera to what it sees. */
export function lookPredictor(known: readonly KnownLook[], distance: number): (photo: Circumstances) => Look {
  const trend = exposureTrend(known);
  if (known.length <= NEIGHBOURS) return trend;
  const residuals = known.map((photo) => weightedSum([photo.look, trend(photo)], [1, -1]));
  const apart = ({ worldFromView: a }: Circumstances, { worldFromView: b }: Circumstances, at: number): number =>
    Math.sqrt((a[at] - b[at]) ** 2 + (a[at + 1] - b[at + 1]) ** 2 + (a[at + 2] - b[at + 2]) ** 2);
  const gaps: ((a: Circumstances, b: Circumstances) => number)[] = [
    (a, b) => Math.abs(a.index - b.index),
    (a, b) => apart(a, b, POSITION_AT) / distance + apart(a, b, FORWARD_AT) + 1e-3,
  ];
  const stride = Math.ceil(known.length / FAR_CANDIDATES);
  /** What the nearest photos in time say of the residual, and what the nearest in space say. */
  const opinions = (photo: Circumstances): Look[] =>
    gaps.map((gapBetween) => {
      const nearest: { i: number; gap: number }[] = [];
      for (let i = 0; i < known.length; i++) {
        const later = Math.abs(known[i].index - photo.index);
        if (later === 0 || (later > NEAR_CANDIDATES && i % stride !== 0)) continue;
        const gap = gapBetween(photo, known[i]);
        if (nearest.length === NEIGHBOURS && gap >= nearest[NEIGHBOURS - 1].gap) continue;
        nearest[Math.min(nearest.length, NEIGHBOURS - 1)] = { i, gap };
        nearest.sort((a, b) => a.gap - b.gap);
      }
      const total = nearest.reduce((sum, { gap }) => sum + gap ** -2, 0);
      return weightedSum(
        nearest.map(({ i }) => residuals[i]),
        nearest.map(({ gap }) => gap ** -2 / total),
      );
    });

  let [tt, ts, ss, tr, sr] = [1e-12, 0, 1e-12, 0, 0];
  for (let i = 0; i < known.length; i += Math.ceil(known.length / TRIALS)) {
    const [[inTime, inSpace], residual] = [opinions(known[i]), residuals[i]];
    [tt, ts, ss] = [tt + dot(inTime, inTime), ts + dot(inTime, inSpace), ss + dot(inSpace, inSpace)];
    [tr, sr] = [tr + dot(inTime, residual), sr + dot(inSpace, residual)];
  }
  // Least squares for the two trusts, each from 0 to 1, one at a time.
  let [ofTime, ofSpace] = [0, 0];
  for (let round = 0; round < 50; round++) {
    ofTime = clamp((tr - ofSpace * ts) / tt, 0, 1);
    ofSpace = clamp((sr - ofTime * ts) / ss, 0, 1);
  }
  return (photo) => weightedSum([trend(photo), ...opinions(photo)], [1, ofTime, ofSpace]);
}
