import { InvalidSizeError } from './errors.ts';
import type { BufferHandle } from './handle.ts';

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

export interface PagedArrayShape {
  readonly length: number;
  /** Bytes per element. No element is split between pages. */
  readonly stride: number;
  /** At most `GpuMemory.maxBindingSize`. */
  readonly pageBytes: number;
}

/** An array that may be larger than one binding, in buffers that `allocate` makes and owns. Kernels run once per page. */
export function allocatePages(
  { length, stride, pageBytes }: PagedArrayShape,
  allocate: (size: number) => BufferHandle,
): ArrayPage[] {
  const perPage = Math.floor(pageBytes / stride);
  if (!Number.isSafeInteger(length) || length < 0 || !(perPage >= 1)) {
    throw new InvalidSizeError(`Pages of ${pageBytes} bytes cannot hold ${length} elements of ${stride} bytes`);
  }
  return pageRanges(length, perPage).map((range) => ({ ...range, buffer: allocate(range.count * stride) }));
}
