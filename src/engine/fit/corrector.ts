/** Learns each photo's correction. A photo has few numbers and is seen seldom, so their Adam runs on the CPU. */
import type { Camera } from '../../geometry/cameras/camera.ts';
import { NO_POSE_CHANGE, PLAIN_LOOK, type Correction, type Look } from '../../geometry/captures/corrections.ts';
import type { Recipe } from './recipe.ts';

/** A photo's gradients are far apart in time, so little of the last one is kept. */
const BETAS = [0.5, 0.95];
const [FIRST_STRIDE_PX, LONGEST_STRIDE_PX] = [0.15, 0.5];
/** Of a pose's change, those that shift and turn the camera. */
export const RIGID_VALUES = 6;
const MATRIX_VALUES = 12;
/** The vignette's radial factors, which the photos share a part of. */
const RADIAL = [12, 13];

class Adam {
  #first: number[] = [];
  #second: number[] = [];
  #count = 0;

  /** The steps to take at a rate of 1. */
  steps(gradients: readonly number[]): number[] {
    const [a, b] = BETAS;
    const count = ++this.#count;
    this.#first = gradients.map((value, i) => a * (this.#first[i] ?? 0) + (1 - a) * value);
    this.#second = gradients.map((value, i) => b * (this.#second[i] ?? 0) + (1 - b) * value ** 2);
    return this.#first.map(
      (first, i) => -first / (1 - a ** count) / (Math.sqrt(this.#second[i] / (1 - b ** count)) + 1e-15),
    );
  }
}

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** The looks of the photos that are fitted to. Their mean stays plain but for the vignette, so the splats have the usual colours. */
export class LookLearner {
  readonly #rates: Recipe['look'];
  readonly #looks: number[][];
  readonly #adams: Adam[];
  /** What is added to every look. */
  readonly #common = PLAIN_LOOK.map(() => 0);
  readonly #commonAdam = new Adam();

  constructor(rates: Recipe['look'], looks: readonly Look[]) {
    this.#rates = rates;
    this.#looks = looks.map((look) => [...look]);
    this.#adams = looks.map(() => new Adam());
  }

  lookOf(photo: number): Look {
    return this.#looks[photo].map((value, at) => value + this.#common[at]);
  }

  learn(photo: number, gradient: readonly number[], progress: number, haste: number): void {
    const { exposure, gain, mixing, vignette, commonVignette, fall } = this.#rates;
    const [look, pace] = [this.lookOf(photo), haste * fall ** progress];
    const byGains = [0, 4, 8].map((row) => sumOf([0, 1, 2, 3].map((i) => gradient[row + i] * look[row + i])));
    const [ofExposure, ...steps] = this.#adams[photo].steps([sumOf(byGains), ...byGains, ...gradient]);
    look.forEach((value, at) => {
      const scaled = at < MATRIX_VALUES ? value * (exposure * ofExposure + gain * steps[at >> 2]) : 0;
      const change = pace * (scaled + (at < MATRIX_VALUES ? mixing : vignette) * steps[3 + at]);
      this.#looks[photo][at] += change;
      this.#common[at] -= change / this.#looks.length;
    });
    const radial = this.#commonAdam.steps(RADIAL.map((at) => gradient[at]));
    RADIAL.forEach((at, i) => (this.#common[at] += pace * commonVignette * radial[i]));
  }
}

/** One photo's pose. It moves in ways that look unlike each other: a pan, a roll, an orbit round the subject, a dolly, a dolly that the zoom makes up for, and a stretch. */
export class PoseLearner {
  pose: Correction['pose'];
  /** Changes of the pose that each move the picture by about a pixel. */
  readonly #moves: readonly (readonly number[])[];
  readonly #adam = new Adam();
  /** For each move, the last one that aligning made. */
  #stridesPx: number[] = [];

  constructor({ fx, width, height }: Camera, distance: number, pose = NO_POSE_CHANGE, zooms = true) {
    const zoom = Number(zooms);
    const [pan, edge] = [1 / fx, 2 / Math.hypot(width, height)];
    // These show only in the parallax between the near and the far.
    const [orbit, vertigo] = [3 * pan, 3 * edge * zoom];
    this.pose = pose;
    this.#moves = [
      [0, 0, 0, pan, 0, 0, 0, 0],
      [0, 0, 0, 0, pan, 0, 0, 0],
      [0, 0, 0, 0, 0, edge, 0, 0],
      [distance * orbit, 0, 0, 0, -orbit, 0, 0, 0],
      [0, distance * orbit, 0, orbit, 0, 0, 0, 0],
      [0, 0, distance * edge, 0, 0, 0, 0, 0],
      [0, 0, -distance * vertigo, 0, 0, 0, vertigo, vertigo],
      [0, 0, 0, 0, 0, 0, (-zoom * edge) / 2, (zoom * edge) / 2],
    ];
  }

  learn(gradient: readonly number[], ratePx: number): void {
    this.#move(this.#adam.steps(this.#byMoves(gradient)).map((step) => ratePx * step));
  }

  /** An earlier alignment, with rougher splats, may have gone astray. */
  forgetAlignment(): void {
    this.pose = this.pose.map((value, i) => (i < RIGID_VALUES ? 0 : value));
    this.#stridesPx = [];
  }

  /** Against splats that stay as they are, gradients have no noise. So a stride grows until it overshoots, and then halves (Rprop). */
  align(gradient: readonly number[]): void {
    this.#stridesPx = this.#byMoves(gradient).map((slope, m) => {
      const last = this.#stridesPx[m] ?? 0;
      return (
        -Math.sign(slope) *
        Math.min(LONGEST_STRIDE_PX, last ? Math.abs(last) * (last * slope < 0 ? 1.25 : 0.45) : FIRST_STRIDE_PX)
      );
    });
    this.#move(this.#stridesPx);
  }

  #byMoves(gradient: readonly number[]): number[] {
    return this.#moves.map((move) => sumOf(move.map((value, i) => value * gradient[i])));
  }

  #move(lengthsPx: readonly number[]): void {
    this.pose = this.pose.map((value, i) => value + sumOf(this.#moves.map((move, m) => move[i] * lengthsPx[m])));
  }
}
