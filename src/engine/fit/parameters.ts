import {
  shValueCount,
  sigmoid,
  SPLATS_PER_BLOCK,
  SPLATS_PER_PAGE,
  type ShDegree,
  type SplatBlock,
  type SplatStream,
} from '../../geometry/splats/splats.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { pageRanges, type PageRange } from '../gpu/paged-array.ts';

/** The layout is that of `shaders/fit/parameters.wesl`. */
const [CENTER_QUAD, SCALE_QUAD, ROTATION_QUAD, DC_QUAD, SH_QUAD] = [0, 1, 2, 3, 4];
const VACANT = -100;
const LARGEST_LOGIT = 16;

const quadsOf = (degree: ShDegree): number => SH_QUAD + 3 * Math.ceil(shValueCount(degree) / 12);

export const parameterBytes = (degree: ShDegree): number => 16 * quadsOf(degree);

export const SPLAT_WORKGROUP_SIZE = 128;
export const SCREEN_GRADIENT_BYTES = 48;

/** The parameters come in pages, but what a step keeps of each splat on the screen is one binding. */
export const mostTrainable = (gpu: Gpu): number => Math.floor(gpu.memory.maxBindingSize / SCREEN_GRADIENT_BYTES);

/** Quads in the parameters' layout, a buffer for each page. */
export interface PagedQuads {
  readonly buffers: readonly BufferHandle[];
  release(): void;
}

/** The slots of a page that are in use. */
export interface ParameterPage extends PageRange {
  readonly bindings: Bindings;
}

export interface ParameterShape {
  readonly capacity: number;
  readonly shDegree: ShDegree;
  /** Positions are stored relative to it. */
  readonly origin?: Vec3;
  /** A multiple of the workgroup's size. By default as many as a binding and a stored page hold. */
  readonly slotsPerPage?: number;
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
  /** All the slots of each page, used or not. */
  readonly ranges: readonly PageRange[];
  count = 0;
  readonly #gpu: Gpu;
  readonly #values: PagedQuads;

  constructor(gpu: Gpu, { capacity, shDegree, origin = [0, 0, 0], slotsPerPage }: ParameterShape) {
    if (capacity > mostTrainable(gpu)) {
      throw new InvalidSizeError(
        `This GPU's maxStorageBufferBindingSize has room to train ${mostTrainable(gpu)} splats, and not ${capacity}.`,
      );
    }
    this.#gpu = gpu;
    this.capacity = capacity;
    this.shDegree = shDegree;
    this.origin = origin;
    const workgroups = Math.floor(gpu.memory.maxBindingSize / parameterBytes(shDegree) / SPLAT_WORKGROUP_SIZE);
    this.ranges = pageRanges(capacity, slotsPerPage ?? Math.min(SPLATS_PER_PAGE, SPLAT_WORKGROUP_SIZE * workgroups));
    this.#values = this.createLike('splat parameters');
  }

  /** A kernel runs once for each. The last ones may have no slot in use. */
  get pages(): ParameterPage[] {
    return this.ranges.map(({ first, count: capacity }, page) => {
      const count = Math.max(0, Math.min(capacity, this.count - first));
      const splatStore = { first, capacity, count, quads: quadsOf(this.shDegree) };
      return { first, count, bindings: { splatStore, splatParameters: this.#values.buffers[page] } };
    });
  }

  /** Zeros in the same layout, which the caller owns. Those that are only to be bound hold one splat. */
  createLike(label: string, isOnlyBound = false): PagedQuads {
    const handles = new HandleGroup();
    const create = ({ count }: PageRange): BufferHandle =>
      handles.add(
        this.#gpu.memory.createBuffer({
          label,
          owner: 'fit',
          size: (isOnlyBound ? 1 : count) * parameterBytes(this.shDegree),
        }),
      );
    try {
      return { buffers: this.ranges.map(create), release: () => handles.release() };
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  /** Adds splats after those in use. They have this SH degree, or no higher harmonics. */
  append(block: SplatBlock): void {
    const { count } = block;
    if (!Number.isInteger(count)) throw new RangeError(`A block cannot have ${count} splats.`);
    if (this.count + count > this.capacity) throw new RangeError(`There is room for only ${this.capacity} splats.`);
    // Slots that have never been used hold zeros.
    const quads = block.sh?.length ? quadsOf(this.shDegree) : SH_QUAD;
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
    this.ranges.forEach(({ first, count: capacity }, page) => {
      const [from, to] = [Math.max(first, this.count), Math.min(first + capacity, this.count + count)];
      for (let quad = 0; quad < quads && from < to; quad++) {
        const values = planes.subarray(4 * (quad * count + from - this.count), 4 * (quad * count + to - this.count));
        this.#gpu.device.queue.writeBuffer(
          this.#values.buffers[page].raw,
          16 * (quad * capacity + from - first),
          values,
        );
      }
    });
    this.count += count;
  }

  /** The splats as they are once all submitted work is done, without the vacant slots. It outlives the parameters. */
  async read(): Promise<SplatStream> {
    const pages = (await this.#readPages(this.#values)).map((planes) => {
      const slots: number[] = [];
      for (let slot = 0; 4 * slot < planes[0].length; slot++) if (planes[0][4 * slot + 3] > VACANT) slots.push(slot);
      return { planes, slots };
    });
    const count = pages.reduce((sum, { slots }) => sum + slots.length, 0);
    return { count, shDegree: this.shDegree, blocks: this.#blocks(pages) };
  }

  /** Gradients, slot by slot, in a block for each page. Those of opacity are by its logit. */
  async readGradients(gradients: PagedQuads): Promise<SplatBlock[]> {
    return (await this.#readPages(gradients)).map((planes) => this.#blockOf(planes, sequence(planes[0].length / 4)));
  }

  release(): void {
    this.#values.release();
  }

  async *#blocks(pages: readonly { planes: Float32Array[]; slots: number[] }[]): AsyncGenerator<SplatBlock> {
    for (const { planes, slots } of pages) {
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
  }

  /** For each page, a plane for each quad. */
  #readPages({ buffers }: PagedQuads): Promise<Float32Array[][]> {
    return this.#gpu.submit('read splats', (recorder) => {
      const readPage = ({ count }: ParameterPage, page: number): Promise<Float32Array[]> =>
        Promise.all(
          Array.from({ length: quadsOf(this.shDegree) }, async (_, quad) => {
            return new Float32Array(
              await recorder.read(buffers[page], 16 * count, 16 * quad * this.ranges[page].count),
            );
          }),
        );
      return Promise.all(this.pages.map(readPage));
    });
  }

  #blockOf(planes: readonly Float32Array[], slots: ArrayLike<number>): SplatBlock {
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
