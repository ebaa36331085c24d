/**
 * Interpolating M samples to more, by any kernel, leaves a spectrum that repeats every M bins under the kernel's
 * envelope. So just beyond the old Nyquist frequency each bin keeps a fixed phase to the one M bins back, whatever the
 * picture shows. In a picture that was never enlarged, those phases are unrelated.
 */
import { indexOfBin, isMirrored, type HalfPlane } from './half-plane.ts';

const MIN_SAMPLES = 16;
/** The blocks of a JPEG leave the same marks at five and six eighths, where a picture's own detail is weak. */
const MAX_FRACTION = 0.6;
const MAX_LINES = 48;
/** In bins beyond the old Nyquist frequency. Nearer, a bin's partner is its mirror image, as in any symmetric picture. */
const OFFSETS = [2, 4];
const MIN_COHERENCE = 0.5;
/** One small feature is coherent for every M, so a true M must stand out from those this far away. */
const APART = 4;
/** How far power must fall from just below the old Nyquist frequency. A photograph's own falls by about 6. */
const NULL_DEPTH = 30;

type Axis = 0 | 1;

/** Across an axis, only the lines within the old picture's own frequencies have any signal. */
function linesOf({ width, height }: HalfPlane, axis: Axis, samples: number): number[] {
  const reach = Math.max(2, (samples / 2) * (axis === 0 ? height / width : width / height));
  const count = Math.min(MAX_LINES, Math.floor(2 * reach));
  return Array.from({ length: count }, (_, line) => Math.round(reach * ((2 * line + 1) / count - 1)));
}

function binAt(plane: HalfPlane, axis: Axis, along: number, line: number): [number, number] {
  const [x, y] = axis === 0 ? [along, line] : [line, along];
  const index = 2 * indexOfBin(plane, x, y);
  return [plane.bins[index], (isMirrored(plane, y) ? -1 : 1) * plane.bins[index + 1]];
}

/** From 0 to 1: how well the phases along one axis fit an enlargement from so many samples. */
function coherence(plane: HalfPlane, axis: Axis, samples: number): number {
  const lines = linesOf(plane, axis, samples);
  let [real, imaginary] = [0, 0];
  for (const line of lines) {
    for (const offset of OFFSETS) {
      const beyond = Math.ceil(samples / 2) + offset;
      const [[a, b], [c, d]] = [binAt(plane, axis, beyond, line), binAt(plane, axis, beyond - samples, line)];
      const modulus = Math.sqrt((a * a + b * b) * (c * c + d * d)) || 1;
      real += (a * c + b * d) / modulus;
      imaginary += (b * c - a * d) / modulus;
    }
  }
  return Math.hypot(real, imaginary) / (lines.length * OFFSETS.length);
}

/** Every kernel's envelope falls to nothing at the old sampling frequency. A JPEG's blocks may put a line just there. */
export function hasNullAt(plane: HalfPlane, fraction: number): boolean {
  return ([0, 1] as const).every((axis) => {
    const samples = Math.round(fraction * (axis === 0 ? plane.width : plane.height));
    const powerAt = (along: number): number =>
      linesOf(plane, axis, samples).reduce((sum, line) => sum + Math.hypot(...binAt(plane, axis, along, line)) ** 2, 0);
    const nearNull = Math.min(powerAt(samples), powerAt(Math.round(0.85 * samples)));
    return NULL_DEPTH * nearNull < powerAt(Math.round(0.4 * samples));
  });
}

/** The fractions of one side that the picture may have been enlarged from, the smallest first. */
function candidates(plane: HalfPlane, axis: Axis): number[] {
  const side = axis === 0 ? plane.width : plane.height;
  const scores = Array.from({ length: Math.ceil(MAX_FRACTION * side) + APART + 1 }, (_, samples) =>
    coherence(plane, axis, samples),
  );
  return scores.flatMap((score, samples) => {
    const isClear = score > MIN_COHERENCE && score > scores[samples - APART] + scores[samples + APART];
    const isBest = score >= scores[samples - 1] && score >= scores[samples + 1];
    return samples >= MIN_SAMPLES && samples <= MAX_FRACTION * side && isClear && isBest ? samples / side : [];
  });
}

/** The fractions of its size that both sides of a picture may have been enlarged from, the smallest first. */
export function enlargedFrom(plane: HalfPlane): number[] {
  const down = candidates(plane, 1);
  const tolerance = 1.5 / Math.min(plane.width, plane.height);
  return candidates(plane, 0).filter((across) => down.some((other) => Math.abs(other - across) <= tolerance));
}
