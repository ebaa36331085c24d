import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { MAX_STEPS, stepsOf, type JoinedGeometry, type TreeGeometry } from './geometry.ts';
import { ALL_RAYS, VOLUME_RAY, type BvhInstance } from './instance.ts';
import { RECORD_WORDS } from './node-list.ts';
import { usableTransform } from './placement.ts';

/** As in `shaders/bvh/instance.wesl`. */
const CUTOUT = 0x40;
const TRANSLUCENT = 0x80;
const MOVING = 0x100;
/** Where a `Placement` keeps what is not its frame. */
const [OBJECT, OPACITY, FLAGS, FIRST_STEP, STEP_COUNT] = [15, 16, 17, 18, 19];

/** The object of a hidden instance's record, which no local query asks for. */
const NO_OBJECT = 0xfffffffe;
const MASK_BITS = ALL_RAYS | VOLUME_RAY;

const MEDIAN_SAMPLES = 255;

/** A list of instances as it was when it was given, in flat arrays: a record for each, then one for each timed transform. */
export class Placements {
  /** By instance. Missing where there is nothing to hit, and for all but the first of a joined run. */
  readonly geometries: readonly (TreeGeometry | undefined)[];
  /** Every geometry in the list. */
  readonly geometrySet: Set<TreeGeometry> = new Set();
  readonly recordCount: number;
  /** How many of the instances have something to hit. */
  readonly placedCount: number;
  readonly #words: Uint32Array<ArrayBuffer>;
  readonly #floats: Float32Array<ArrayBuffer>;
  readonly #translations: Float64Array;
  /** By instance. A hidden one's record has neither its object nor its mask. */
  readonly #objects: Uint32Array;
  readonly #masks: Uint8Array;
  readonly #parts: Uint32Array;
  readonly #hidden: Uint8Array;
  readonly #hasRuns: boolean;

  constructor(instances: readonly BvhInstance[], runs: ReadonlyMap<number, JoinedGeometry> = new Map()) {
    this.recordCount = instances.reduce((sum, { motion }) => sum + (motion?.length ?? 0), instances.length);
    const words = (this.#words = new Uint32Array(RECORD_WORDS * this.recordCount));
    this.#floats = new Float32Array(words.buffer);
    this.#translations = new Float64Array(3 * this.recordCount);
    this.#objects = new Uint32Array(instances.length);
    this.#masks = new Uint8Array(instances.length);
    this.#parts = new Uint32Array(instances.length);
    this.#hidden = new Uint8Array(instances.length);
    this.#hasRuns = runs.size > 0;
    let nextStep = instances.length;
    let last: TreeGeometry | undefined;
    let placedCount = 0;
    const heads = new Int32Array(instances.length).map((_, index) => index);
    for (const [first, { offsets }] of runs) for (const offset of offsets) heads[first + offset] = first;
    this.geometries = instances.map((instance, index) => {
      const { motion, opacity = 1 } = instance;
      const head = heads[index];
      const geometry = runs.get(head) ?? instance.geometry;
      if (geometry !== last) this.#add((last = geometry));
      const moves = motion !== undefined && motion.length > 1;
      const at = RECORD_WORDS * index;
      this.#objects[index] = instance.object;
      this.#parts[index] = instance.part ?? 0;
      this.#masks[index] = ((instance.rays ?? ALL_RAYS) & ALL_RAYS) | (instance.volume ? VOLUME_RAY : 0);
      this.#floats[at + OPACITY] = opacity;
      words[at + FLAGS] = (instance.cutout ? CUTOUT : 0) | (moves ? MOVING : 0);
      this.#setHidden(index, 0);
      if (opacity < 1 || instance.cutout) words[RECORD_WORDS * head + FLAGS] |= TRANSLUCENT;
      words[at + FIRST_STEP] = moves ? nextStep - index : 0;
      words[at + STEP_COUNT] = moves ? motion.length : 1;
      let usable = this.#setFrame(index, motion?.[0] ?? instance.worldFromGeometry);
      // A step may be scaled to nothing, as when a part appears.
      if (moves) for (const step of motion) usable = this.#setFrame(nextStep++, step) || usable;
      placedCount += Number(usable && instance.geometry.elementCount > 0);
      return usable && geometry.elementCount > 0 && head === index ? geometry : undefined;
    });
    this.placedCount = placedCount;
  }

  get moves(): boolean {
    return this.recordCount > this.geometries.length;
  }

  /** Whether one top level can serve both lists. */
  hasLeavesOf(other: Placements): boolean {
    return (
      other.recordCount === this.recordCount &&
      other.geometries.length === this.geometries.length &&
      other.geometries.every((geometry, i) => geometry === this.geometries[i]) &&
      other.geometrySet.size === this.geometrySet.size &&
      [...other.geometrySet].every((geometry) => this.geometrySet.has(geometry))
    );
  }

  objectOf(instance: number): number {
    return this.#objects[instance];
  }

  partOf(instance: number): number {
    return this.#parts[instance];
  }

  isHidden(instance: number): boolean {
    return this.#hidden[instance] === 1;
  }

  /** Takes a 1 or a 0 for each instance, and returns the stretch of the records' words that changed. */
  hide(hidden: Uint8Array): [first: number, end: number] {
    if (this.#hasRuns || hidden.length !== this.#hidden.length)
      throw new RangeError('Hiding takes a flag for each instance of the last update, whose quality must be "fast"');
    let [first, end] = [0, 0];
    for (let index = 0; index < hidden.length; index++) {
      if (hidden[index] === this.#hidden[index]) continue;
      this.#setHidden(index, hidden[index]);
      [first, end] = [end > 0 ? first : index, index + 1];
    }
    return [RECORD_WORDS * first, RECORD_WORDS * end];
  }

  /** At time 0. */
  worldFromGeometry(instance: number): mat4.Mat4 {
    const column = (word: number): Vec3 => [this.#floats[word], this.#floats[word + 1], this.#floats[word + 2]];
    const [x, y, z] = this.#translations.subarray(3 * instance);
    const at = RECORD_WORDS * instance;
    return mat4.fromColumns(column(at), column(at + 4), column(at + 8), [x, y, z]);
  }

  /** A point amid most of the instances, however far a few of them stray. */
  medianCenter(): Vec3 {
    const placed = [...this.geometries.keys()].filter((instance) => this.geometries[instance]);
    const stride = Math.ceil(placed.length / MEDIAN_SAMPLES);
    const centers = placed
      .filter((_, i) => i % stride === 0)
      .map((i) => mat4.transformPoint(this.worldFromGeometry(i), bounds.center(this.geometries[i]!.bounds)));
    const median = (axis: number): number => upperMedian(centers.map((center) => center[axis])) || 0;
    return [median(0), median(1), median(2)];
  }

  /** The `Placement`s of `shaders/bvh/instance.wesl`, in the scene space that has its zero at `origin`. */
  records(origin: Vec3): Uint32Array<ArrayBuffer> {
    const floats = this.#floats;
    for (let record = 0; record < this.recordCount; record++) {
      for (let axis = 0; axis < 3; axis++) {
        const position = this.#translations[3 * record + axis] - origin[axis];
        floats[RECORD_WORDS * record + 4 * axis + 3] = position;
        floats[RECORD_WORDS * record + 12 + axis] = position - Math.fround(position);
      }
    }
    return this.#words;
  }

  #setHidden(index: number, hidden: number): void {
    const [words, at] = [this.#words, RECORD_WORDS * index];
    this.#hidden[index] = hidden;
    words[at + OBJECT] = hidden ? NO_OBJECT : this.#objects[index];
    words[at + FLAGS] = (words[at + FLAGS] & ~MASK_BITS) | (hidden ? 0 : this.#masks[index]);
  }

  #add(geometry: TreeGeometry): void {
    const steps = stepsOf(geometry);
    if (!(Number.isInteger(steps) && steps >= 1 && steps <= MAX_STEPS)) {
      throw new RangeError(`Geometry can have 1 to ${MAX_STEPS} motion steps, not ${steps}`);
    }
    this.geometrySet.add(geometry);
  }

  /** Whether the transform leaves anything to hit. */
  #setFrame(record: number, given: mat4.Mat4): boolean {
    const usable = usableTransform(given);
    const matrix = usable ?? (given.every((value) => Math.abs(value) < 1e35) ? given : mat4.IDENTITY);
    for (let axis = 0; axis < 3; axis++) {
      this.#translations[3 * record + axis] = matrix[12 + axis];
      for (let at = axis; at < 12; at += 4) this.#floats[RECORD_WORDS * record + at] = matrix[at];
    }
    return usable !== undefined;
  }
}
