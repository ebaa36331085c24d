import * as mat4 from '../../geometry/maths/mat4.ts';
import { arrangedMatrix, partState, type Arrangement } from '../../geometry/models/arrange.ts';
import { empty, fill, type Mask } from '../../geometry/splats/mask.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';

/** A node's splats. Its masks number those of all its sets one after another. */
export interface Cloud {
  readonly sets: readonly GpuSplats[];
  readonly worldFromModel: mat4.Mat4;
  /** It hides and moves the sets with their parts. */
  readonly arrangement?: Arrangement;
}

export interface PlacedPage {
  readonly stored: GpuSplatPage;
  /** The struct `Page` of `shaders/select/page.wesl`. */
  readonly page: { readonly count: number; readonly firstBit: number };
  readonly worldFromStored: mat4.Mat4;
  /** Its set's part is hidden. */
  readonly isHidden: boolean;
}

export const workgroupsFor = (threads: number): number => Math.ceil(threads / 256);

export const countOf = (sets: readonly GpuSplats[]): number => sets.reduce((sum, set) => sum + set.slotCount, 0);

export function pagesOf({ sets, worldFromModel, arrangement }: Cloud): PlacedPage[] {
  let end = 0;
  return sets.flatMap(({ pages, origin, part }) => {
    const atRest = mat4.translation(origin);
    const worldFromStored = mat4.multiply(
      worldFromModel,
      arrangement ? arrangedMatrix(arrangement, part, atRest) : atRest,
    );
    const isHidden = !!arrangement && !partState(arrangement, part).shown;
    return pages.map((stored) => {
      end += stored.count;
      return { stored, worldFromStored, isHidden, page: { count: stored.count, firstBit: end - stored.count } };
    });
  });
}

export function inHiddenParts(cloud: Cloud): Mask {
  const mask = empty(countOf(cloud.sets));
  for (const { isHidden, page } of pagesOf(cloud)) if (isHidden) fill(mask, page.firstBit, page.firstBit + page.count);
  return mask;
}

/** A buffer that lasts as long as the submission. */
export function uploadFor(gpu: Gpu, recorder: Recorder, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
  const buffer = gpu.memory.upload({ label: 'input of a splat edit', owner: 'splat editing' }, data);
  recorder.use(buffer);
  buffer.release();
  return buffer;
}

export const maskBytes = (count: number): number => 4 * Math.max(1, Math.ceil(count / 32));

/** Gives `mark` a cleared mask on the GPU, and reads what it makes of it. */
export async function readMarked(recorder: Recorder, count: number, mark: (hits: BufferHandle) => void): Promise<Mask> {
  const hits = recorder.scratch('selected splats', maskBytes(count));
  recorder.clear(hits, 0, maskBytes(count));
  mark(hits);
  return { count, words: new Uint32Array(await recorder.read(hits, 4 * Math.ceil(count / 32))) };
}
