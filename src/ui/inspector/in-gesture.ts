import { endGesture, type EditOptions } from '../../scene/scene-store.ts';

/** A field's `onChange` whose whole drag is one undo step. */
export function inGesture<Value>(
  gesture: string,
  apply: (value: Value, options: EditOptions) => void,
): (value: Value, finished: boolean) => void {
  return (value, finished) => {
    apply(value, { gesture });
    if (finished) endGesture();
  };
}
