import {
  shValueCount,
  sigmoid,
  SPLATS_PER_BLOCK,
  type ShDegree,
  type SplatBlock,
  type SplatStream,
} from '../../geometry/splats/splats.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';

/** The layout is that of `shaders/fit/parameters.wesl`. */
const [CENTER_QUAD, SCALE_QUAD, ROTATION_QUAD, DC_QUAD, SH_QUAD] = [0, 1, 2, 3, 4];
const VACANT = -100;
const LARGEST_LOGIT = 16;

const quadsOf = (degree: ShDegree): number => SH_QUAD + 3 * Math.ceil(shValueCount(degree) / 12);

export const parameterBytes = (degree: ShDegree): number => 16 * quadsOf(degree);

/** The parameters are one binding. */
export const mostTrainable = (gpu: Gpu, degree: ShDegree): number =>
  Math.floor(gpu.memory.maxBindingSize / parameterBytes(degree));

export interface ParameterShape {
  readonly capacity: number;
  readonly shDegree: ShDegree;
  /** Positions are stored relative to it. */
  readonly origin?: Vec3;
}

/** Each field of a block, with the quad and component of its nth value. */
const FIELDS = [
  { field: 'positions', placeOf: (n: number) => 4 * CENTER_QUAD + n },
  { field: 'opacities', placeOf: () => 4 * CENTER_QUAD + 3 },
  { field: 'logScales', placeOf: (n: number) => 4 * SCALE_QUAD + n },
  { field: 'rotations', placeOf: (n: number) => 4 * ROTATION_QUAD + n },
  { field: 'dc', placeOf: (n: number) => 4 * DC_QUAD + n },
  { field: 'sh', placeOf: (n: number) => 4 * (SH_QUAD + 3 * Math.floor(n / 12) + (n % 3)) + (Math.floor(n / 3) % 4) },
] as const;

const widthsOf = (degree: ShDegree): Record<(typeof FIELDS)[number]['field'], number> => ({
  positions: 3,
  opacities: 1,
  logScales: 3,
  rotations: 4,
  dc: 3,
  sh: shValueCount(degree),
});

/** Splats as floats on the GPU, to be trained. Slots up to `count` are in use, though pruning may have vacated some. */
export class SplatParameters {
  readonly capacity: number;
  readonly shDegree: ShDegree;
  readonly origin: Vec3;
  readonly buffer: BufferHandle;
  count = 0;
  readonly #gpu: Gpu;

  constructor(gpu: Gpu, { capacity, shDegree, origin = [0, 0, 0] }: ParameterShape) {
    if (capacity > mostTrainable(gpu, shDegree)) {
      throw new InvalidSizeError(
        `This GPU's maxStorageBufferBindingSize has room to train ${mostTrainable(gpu, shDegree)} splats of SH degree ${shDegree}, and not ${capacity}.`,
      );
    }
    this.#gpu = gpu;
    this.capacity = capacity;
    this.shDegree = shDegree;
    this.origin = origin;
    this.buffer = this.createLike('splat parameters');
  }

  get bindings(): Bindings {
    const { capacity, count, shDegree, buffer } = this;
    return { splatStore: { capacity, count, quads: quadsOf(shDegree) }, splatParameters: buffer };
  }

  /** Zeros in the same layout, which the caller owns. */
  createLike(label: string): BufferHandle {
    return this.#gpu.memory.createBuffer({ label, owner: 'fit', size: this.capacity * parameterBytes(this.shDegree) });
  }

  /** Adds splats after those in use. They have this SH degree, or no higher harmonics. */
  append(block: SplatBlock): void {
    const { count } = block;
    if (this.count + count > this.capacity) throw new RangeError(`There is room for only ${this.capacity} splats.`);
    const quads = quadsOf(this.shDegree);
    const planes = new Float32Array(4 * quads * count);
    for (const { field, placeOf } of FIELDS) {
      const [values, width] = [block[field], widthsOf(this.shDegree)[field]];
      for (let n = 0; values?.length && n < width; n++) {
        const first = 4 * count * (placeOf(n) >> 2) + (placeOf(n) & 3);
        const shift = field === 'positions' ? this.origin[n] : 0;
        for (let i = 0; i < count; i++) planes[first + 4 * i] = values[width * i + n] - shift;
      }
    }
    for (let at = 3; at < 4 * count; at += 4) {
      const logit = Math.log(planes[at] / (1 - planes[at]));
      planes[at] = Math.max(VACANT, Math.min(LARGEST_LOGIT, logit));
    }
    for (let quad = 0; quad < quads; quad++) {
      const offset = 16 * (quad * this.capacity + this.count);
      this.#gpu.device.queue.writeBuffer(this.buffer.raw, offset, planes, 4 * quad * count, 4 * count);
    }
    this.count += count;
  }

  /** The splats as they are once all submitted work is done, without the vacant slots. It outlives the parameters. */
  async read(): Promise<SplatStream> {
    const planes = await this.#readPlanes(this.buffer);
    const slots: number[] = [];
    for (let slot = 0; 4 * slot < planes[0].length; slot++) if (planes[0][4 * slot + 3] > VACANT) slots.push(slot);
    return { count: slots.length, shDegree: this.shDegree, blocks: this.#blocks(planes, slots) };
  }

  /** A buffer of gradients, slot by slot. Those of opacity are by its logit. */
  async readGradients(gradients: BufferHandle): Promise<SplatBlock> {
    const slots = Array.from({ length: this.count }, (_, slot) => slot);
    return this.#blockOf(await this.#readPlanes(gradients), slots);
  }

  release(): void {
    this.buffer.release();
  }

  async *#blocks(planes: readonly Float32Array[], slots: readonly number[]): AsyncGenerator<SplatBlock> {
    for (let first = 0; first < slots.length; first += SPLATS_PER_BLOCK) {
      const block = this.#blockOf(planes, slots.slice(first, first + SPLATS_PER_BLOCK));
      yield {
        ...block,
        positions: block.positions.map((value, i) => value + this.origin[i % 3]),
        opacities: block.opacities.map(sigmoid),
      };
      // Lets the page answer meanwhile. Unlike a timer, this is not slowed in a hidden tab.
      await this.#gpu.finished();
    }
  }

  #readPlanes(buffer: BufferHandle): Promise<Float32Array[]> {
    return this.#gpu.submit('read splats', (recorder) =>
      Promise.all(
        Array.from({ length: quadsOf(this.shDegree) }, async (_, quad) => {
          return new Float32Array(await recorder.read(buffer, 16 * this.count, 16 * quad * this.capacity));
        }),
      ),
    );
  }

  #blockOf(planes: readonly Float32Array[], slots: readonly number[]): SplatBlock {
    const count = slots.length;
    const fields = FIELDS.map(({ field, placeOf }) => {
      const width = widthsOf(this.shDegree)[field];
      const values = new (field === 'positions' ? Float64Array : Float32Array)(width * count);
      for (let n = 0; n < width; n++) {
        const [plane, component] = [planes[placeOf(n) >> 2], placeOf(n) & 3];
        for (let i = 0; i < count; i++) values[width * i + n] = plane[4 * slots[i] + component];
      }
      return [field, values];
    });
    return { count, ...Object.fromEntries(fields) } as SplatBlock;
  }
}
