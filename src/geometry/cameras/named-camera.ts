import type { Mat4 } from '../maths/mat4.ts';
import type { InPart } from '../models/parts.ts';

/** A camera that a file holds, without a picture size. */
export interface NamedCamera extends InPart {
  readonly name: string;
  /** It looks along +z, with y down. */
  readonly modelFromView: Mat4;
  /** Both are vertical. */
  readonly lens: { readonly fieldOfViewRadians: number } | { readonly orthographicHeight: number };
}
