/**
 * Bundle adjustment: Levenberg-Marquardt under Cauchy's loss. Each point is eliminated as soon as its sightings are
 * summed, which leaves a system in the cameras alone (the Schur complement).
 */
import { BLOCK, BlockSystem } from './block-system.ts';
import { movedPose, type Lens, type LensValues } from './lens.ts';
import type { Reconstruction } from './reconstruction.ts';

export interface Adjustment {
  /** The photos that may move. Others that see the points hold them in place. */
  readonly photos: readonly number[];
  /** Whether those photos' lenses may change too. */
  readonly freesLenses: boolean;
  /** For each point that takes part, the sightings to use, in rising order. */
  readonly points: readonly (readonly number[])[];
  readonly maxIterations: number;
  /** It stops once a step gains less than this share of the cost. */
  readonly tolerance: number;
}

/** What a sighting from behind costs, so that no step gains by losing a point. */
const BEHIND_COST = 20;
const COUPLING = 3 * BLOCK;
/** Nothing holds the model's place, turn and size, so some damping must stay. */
const MIN_DAMPING = 1e-9;
const [FIRST_DAMPING, CORRECTING_DAMPING] = [1e-6, 1e-3];

/** What is expected of a lens gives way beyond about the root of this many spreads, since Exif data can be wrong. */
const BELIEF = 25;

const surprise = ({ values, expected, spreads }: Lens, k: number): number =>
  ((values[k] - expected[k]) / spreads[k]) ** 2 / BELIEF;

/** Adds `a` transposed times `b` to the block at `at`. Both have two rows. */
function addProduct(values: Float64Array, at: number, a: Float64Array, b: Float64Array): void {
  for (let i = 0; i < BLOCK; i++, at += BLOCK) {
    const upper = a[i];
    const lower = a[BLOCK + i];
    values[at] += upper * b[0] + lower * b[6];
    values[at + 1] += upper * b[1] + lower * b[7];
    values[at + 2] += upper * b[2] + lower * b[8];
    values[at + 3] += upper * b[3] + lower * b[9];
    values[at + 4] += upper * b[4] + lower * b[10];
    values[at + 5] += upper * b[5] + lower * b[11];
  }
}

class Bundle {
  readonly #scene: Reconstruction;
  readonly #points: Adjustment['points'];
  readonly #photos: readonly number[];
  readonly #lenses: readonly Lens[];
  /** By photo, the block of its pose and of its lens, or -1 where that is held. */
  readonly #poseBlocks: Int32Array;
  readonly #lensBlocks: Int32Array;
  /** Point i is coupled to the blocks `#members[#starts[i]]` up to `#members[#starts[i + 1]]`. */
  readonly #starts: Int32Array;
  readonly #members: Int32Array;
  /** For each member, its 6 x 3 coupling to the point, times the inverse transpose of the point's factor. */
  readonly #couplings: Float64Array;
  /** For each point, the Cholesky factor of its own 3 x 3 block, and its right-hand side divided by that. */
  readonly #factors: Float64Array;
  readonly #system: BlockSystem;
  /** The diagonal before any point is eliminated, which sets the scale of the damping. */
  readonly #diagonal: Float64Array;
  /** Of one sighting: two rows of derivatives each, and the residual. */
  readonly #byPose = new Float64Array(2 * BLOCK);
  readonly #byLens = new Float64Array(2 * BLOCK);
  readonly #byPoint = new Float64Array(6);
  readonly #residual = new Float64Array(2);

  constructor(scene: Reconstruction, { photos, freesLenses, points }: Adjustment) {
    this.#scene = scene;
    this.#points = points;
    this.#photos = photos.toSorted((a, b) => a - b);
    this.#lenses = freesLenses ? [...new Set(photos.map((photo) => scene.lenses[photo]))] : [];
    this.#poseBlocks = new Int32Array(scene.poses.length).fill(-1);
    this.#lensBlocks = this.#poseBlocks.slice();
    this.#photos.forEach((photo, block) => {
      this.#poseBlocks[photo] = block;
      if (freesLenses) this.#lensBlocks[photo] = photos.length + this.#lenses.indexOf(scene.lenses[photo]);
    });
    const [starts, members] = [[0], [] as number[]];
    for (const sightings of points) {
      const lensBlocks: number[] = [];
      for (const sighting of sightings) {
        const photo = scene.tracks.photoFromSighting[sighting];
        if (this.#poseBlocks[photo] < 0) continue;
        members.push(this.#poseBlocks[photo]);
        if (freesLenses && !lensBlocks.includes(this.#lensBlocks[photo])) lensBlocks.push(this.#lensBlocks[photo]);
      }
      starts.push(members.push(...lensBlocks.sort((a, b) => a - b)));
    }
    [this.#starts, this.#members] = [new Int32Array(starts), new Int32Array(members)];
    this.#couplings = new Float64Array(COUPLING * members.length);
    this.#factors = new Float64Array(9 * points.length);
    const size = photos.length + this.#lenses.length;
    this.#system = new BlockSystem(size, this.#lenses.length, this.#starts, this.#members);
    this.#diagonal = new Float64Array(BLOCK * size);
  }

  cost(): number {
    const scene = this.#scene;
    let sum = 0;
    for (const sightings of this.#points) {
      for (const sighting of sightings)
        sum += Math.min(BEHIND_COST, Math.log1p(scene.tracks.weights[sighting] ** 2 * scene.squaredError(sighting)));
    }
    for (const lens of this.#lenses) for (let k = 0; k < BLOCK; k++) sum += BELIEF * Math.log1p(surprise(lens, k));
    return sum;
  }

  /** Moves the cameras and points by one step. Returns the function that undoes it, or nothing if there is no step. */
  step(damping: number): (() => void) | undefined {
    const { values, right, offsets, size } = this.#system;
    for (const sums of [values, right, this.#couplings, this.#factors, this.#diagonal]) sums.fill(0);
    for (let point = 0; point < this.#points.length; point++) {
      this.#addSightings(point);
      this.#eliminate(point, damping);
    }
    for (let block = 0; block < size; block++) {
      const lens = this.#lenses[block - this.#photos.length] as Lens | undefined;
      for (let k = 0; k < BLOCK; k++) {
        const stiffness = lens ? lens.spreads[k] ** -2 / (1 + surprise(lens, k)) : 1e-9;
        values[offsets[block * size + block] + (BLOCK + 1) * k] +=
          stiffness + damping * this.#diagonal[BLOCK * block + k];
        if (lens) right[BLOCK * block + k] -= stiffness * (lens.values[k] - lens.expected[k]);
      }
    }
    const solution = this.#system.solve();
    return solution && this.#move(solution);
  }

  /** Fills the derivatives and the residual, weighted for the loss. Returns false for a point behind the camera. */
  #differentiate(sighting: number, photo: number): boolean {
    const { tracks, projection, poses, lenses } = this.#scene;
    const weight = 1 / Math.sqrt(1 / tracks.weights[sighting] ** 2 + this.#scene.squaredError(sighting));
    if (!(weight > 0)) return false;
    const lens = lenses[photo].values;
    projection.differentiate(poses[photo]!, lens);
    const { x, y, depth, bend, square, byView, byWorld } = projection;
    const byPose = this.#byPose;
    const byLens = this.#byLens;
    const bending = 1 + square * (lens[1] + square * lens[2]);
    for (let axis = 0; axis < 2; axis++) {
      const row = BLOCK * axis;
      const at = 3 * axis;
      byPose[row] = weight * depth * (y * byView[at + 2] - byView[at + 1]);
      byPose[row + 1] = weight * depth * (byView[at] - x * byView[at + 2]);
      byPose[row + 2] = weight * depth * (x * byView[at + 1] - y * byView[at]);
      for (let k = 0; k < 3; k++) byPose[row + 3 + k] = -(this.#byPoint[at + k] = weight * byWorld[at + k]);
      const tangent = weight * bend * (axis ? y * lens[5] : x);
      byLens[row] = tangent * bending;
      byLens[row + 1] = tangent * lens[0] * square;
      byLens[row + 2] = tangent * lens[0] * square * square;
      byLens[row + 3 + axis] = weight;
      this.#residual[axis] = weight * ((axis ? projection.v : projection.u) - tracks.places[2 * sighting + axis]);
    }
    byLens[BLOCK + 5] = weight * lens[0] * bending * bend * y;
    return true;
  }

  #addSightings(point: number): void {
    const { values, offsets, size } = this.#system;
    const own = this.#factors;
    const byPoint = this.#byPoint;
    let member = this.#starts[point] - 1;
    for (const sighting of this.#points[point]) {
      const photo = this.#scene.tracks.photoFromSighting[sighting];
      const poseBlock = this.#poseBlocks[photo];
      const lensBlock = this.#lensBlocks[photo];
      if (poseBlock >= 0) member++;
      if (!this.#differentiate(sighting, photo)) continue;
      for (let i = 0, at = 9 * point; i < 3; i++) {
        for (let k = 0; k <= i; k++) own[at++] += byPoint[i] * byPoint[k] + byPoint[3 + i] * byPoint[3 + k];
        own[9 * point + 6 + i] -= byPoint[i] * this.#residual[0] + byPoint[3 + i] * this.#residual[1];
      }
      if (poseBlock >= 0) this.#addToBlock(member, this.#byPose);
      if (lensBlock < 0) continue;
      let lensMember = this.#starts[point + 1] - 1;
      while (this.#members[lensMember] !== lensBlock) lensMember--;
      this.#addToBlock(lensMember, this.#byLens);
      addProduct(values, offsets[lensBlock * size + poseBlock], this.#byLens, this.#byPose);
    }
  }

  #addToBlock(member: number, slopes: Float64Array): void {
    const { values, right, offsets, size } = this.#system;
    const block = this.#members[member];
    const couplings = this.#couplings;
    const byPoint = this.#byPoint;
    addProduct(values, offsets[block * size + block], slopes, slopes);
    for (let i = 0, at = COUPLING * member; i < BLOCK; i++, at += 3) {
      const upper = slopes[i];
      const lower = slopes[BLOCK + i];
      right[BLOCK * block + i] -= upper * this.#residual[0] + lower * this.#residual[1];
      this.#diagonal[BLOCK * block + i] += upper * upper + lower * lower;
      couplings[at] += upper * byPoint[0] + lower * byPoint[3];
      couplings[at + 1] += upper * byPoint[1] + lower * byPoint[4];
      couplings[at + 2] += upper * byPoint[2] + lower * byPoint[5];
    }
  }

  #eliminate(point: number, damping: number): void {
    const { values, right, offsets, size } = this.#system;
    const own = this.#factors;
    const z = this.#couplings;
    const at = 9 * point;
    const xx = (own[at] = Math.sqrt(own[at] * (1 + damping) + 1e-12));
    const yx = (own[at + 1] /= xx);
    const yy = (own[at + 2] = Math.sqrt(own[at + 2] * (1 + damping) + 1e-12 - yx * yx));
    const zx = (own[at + 3] /= xx);
    const zy = (own[at + 4] = (own[at + 4] - zx * yx) / yy);
    const zz = (own[at + 5] = Math.sqrt(own[at + 5] * (1 + damping) + 1e-12 - zx * zx - zy * zy));
    const gx = (own[at + 6] /= xx);
    const gy = (own[at + 7] = (own[at + 7] - yx * gx) / yy);
    const gz = (own[at + 8] = (own[at + 8] - zx * gx - zy * gy) / zz);
    const first = this.#starts[point];
    for (let member = first; member < this.#starts[point + 1]; member++) {
      const row = this.#members[member];
      for (let i = 0, k = COUPLING * member; i < BLOCK; i++, k += 3) {
        z[k] /= xx;
        z[k + 1] = (z[k + 1] - yx * z[k]) / yy;
        z[k + 2] = (z[k + 2] - zx * z[k] - zy * z[k + 1]) / zz;
        right[BLOCK * row + i] -= z[k] * gx + z[k + 1] * gy + z[k + 2] * gz;
      }
      for (let other = first; other <= member; other++)
        subtractCoupled(values, offsets[row * size + this.#members[other]], z, COUPLING * member, COUPLING * other);
    }
  }

  #move(solution: Float64Array): () => void {
    const { poses, positions, tracks } = this.#scene;
    const [own, z] = [this.#factors, this.#couplings];
    const blockOf = (block: number): Float64Array => solution.subarray(BLOCK * block, BLOCK * (block + 1));
    const oldPoses = this.#photos.map((photo) => poses[photo]!);
    const oldLenses = this.#lenses.map(({ values }) => values);
    const oldPositions = new Float64Array(3 * this.#points.length);
    this.#photos.forEach((photo, block) => (poses[photo] = movedPose(oldPoses[block], blockOf(block))));
    this.#lenses.forEach((lens, i) => {
      const change = blockOf(this.#photos.length + i);
      lens.values = lens.values.map((value, k) => value + (change[k] ?? 0)) as unknown as LensValues;
    });
    this.#points.forEach((sightings, point) => {
      const at = 9 * point;
      let gx = own[at + 6];
      let gy = own[at + 7];
      let gz = own[at + 8];
      for (let member = this.#starts[point]; member < this.#starts[point + 1]; member++) {
        for (let i = 0, k = COUPLING * member; i < BLOCK; i++, k += 3) {
          const change = solution[BLOCK * this.#members[member] + i];
          gx -= z[k] * change;
          gy -= z[k + 1] * change;
          gz -= z[k + 2] * change;
        }
      }
      const dz = gz / own[at + 5];
      const dy = (gy - own[at + 4] * dz) / own[at + 2];
      const first = 3 * tracks.trackFromSighting[sightings[0]];
      for (let k = 0; k < 3; k++) oldPositions[3 * point + k] = positions[first + k];
      positions[first] += (gx - own[at + 1] * dy - own[at + 3] * dz) / own[at];
      positions[first + 1] += dy;
      positions[first + 2] += dz;
    });
    return () => {
      this.#photos.forEach((photo, block) => (poses[photo] = oldPoses[block]));
      this.#lenses.forEach((lens, i) => (lens.values = oldLenses[i]));
      this.#points.forEach(([sighting], point) =>
        positions.set(oldPositions.subarray(3 * point, 3 * point + 3), 3 * tracks.trackFromSighting[sighting]),
      );
    };
  }
}

/** Takes the product of two couplings from a block. Most of the mapper's time is spent here. */
function subtractCoupled(values: Float64Array, at: number, z: Float64Array, row: number, column: number): void {
  for (let k = 0; k < BLOCK; k += 2, column += 6) {
    const a = z[column];
    const b = z[column + 1];
    const c = z[column + 2];
    const d = z[column + 3];
    const e = z[column + 4];
    const f = z[column + 5];
    for (let from = row, to = at + k; from < row + COUPLING; from += 3, to += BLOCK) {
      const x = z[from];
      const y = z[from + 1];
      const w = z[from + 2];
      values[to] -= x * a + y * b + w * c;
      values[to + 1] -= x * d + y * e + w * f;
    }
  }
}

export function adjustBundle(scene: Reconstruction, adjustment: Adjustment): void {
  const bundle = new Bundle(scene, adjustment);
  let [cost, damping] = [bundle.cost(), FIRST_DAMPING];
  for (let iteration = 0; iteration < adjustment.maxIterations; iteration++) {
    const undos = [bundle.step(damping)];
    let reached = undos[0] ? bundle.cost() : Infinity;
    // A long step along a curved valley, as when the focal length changes, ends up its side. A short one leads back down.
    if (undos[0] && reached > cost) {
      undos.push(bundle.step(CORRECTING_DAMPING));
      reached = bundle.cost();
    }
    const gain = cost - reached;
    if (gain >= 0) {
      if (gain < adjustment.tolerance * cost && damping <= FIRST_DAMPING) return;
      [cost, damping] = [reached, Math.max(MIN_DAMPING, damping / 10)];
    } else {
      for (const undo of undos.reverse()) undo?.();
      damping = Math.max(FIRST_DAMPING, 30 * damping);
    }
  }
}
