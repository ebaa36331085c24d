import { InvalidSizeError } from './errors.ts';
import type { BufferHandle } from './handle.ts';
import type { GpuMemory, Ownership } from './memory.ts';

export interface PageRange {
  /** The index in the whole array of the page's first element. */
  readonly first: number;
  readonly count: number;
}

export interface ArrayPage extends PageRange {
  readonly buffer: BufferHandle;
}

/** Cuts `length` elements into consecutive ranges of at most `perPage`. */
export function pageRanges(length: number, perPage: number): PageRange[] {
  return Array.from({ length: Math.ceil(length / perPage) }, (_, page) => ({
    first: page * perPage,
    count: Math.min(perPage, length - page * perPage),
  }));
}

export interface PagedArrayRequest extends Ownership {
  readonly length: number;
  /** Bytes per element. No element is split between pages. */
  readonly stride: number;
  /** Fewer elements per page than a binding could hold. */
  readonly maxPerPage?: number;
}

/** An array that may be larger than one binding. Kernels run once per page. */
export class PagedArray {
  readonly length: number;
  readonly pages: readonly ArrayPage[];

  constructor(memory: GpuMemory, { label, owner, length, stride, maxPerPage = Infinity }: PagedArrayRequest) {
    const perPage = Math.min(maxPerPage, Math.floor(memory.maxBindingSize / stride));
    if (!Number.isSafeInteger(length) || length < 0 || !(perPage >= 1)) {
      throw new InvalidSizeError(`"${label}" cannot have ${length} elements of ${stride} bytes`);
    }
    const pages: ArrayPage[] = [];
    this.length = length;
    this.pages = pages;
    try {
      for (const range of pageRanges(length, perPage)) {
        pages.push({ ...range, buffer: memory.createBuffer({ label, owner, size: range.count * stride }) });
      }
    } catch (error) {
      this.release();
      throw error;
    }
  }

  release(): void {
    for (const page of this.pages) page.buffer.release();
  }
}
