import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';

/** Handles that are released together, however far the work that makes them got. */
export class Holdings {
  readonly #handles: (BufferHandle | TextureHandle)[] = [];

  keep<Kept extends BufferHandle | TextureHandle>(handle: Kept): Kept {
    this.#handles.push(handle);
    return handle;
  }

  release(): void {
    for (const handle of this.#handles.splice(0)) handle.release();
  }
}
