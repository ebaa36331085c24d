import type { EditOptions } from '../../scene/history.ts';
import { workbench } from '../page-workbench.ts';

/** A field's `onChange` whose whole drag is one undo step. */
export function inGesture<Value>(
  gesture: string,
  apply: (value: Value, options: EditOptions) => void,
): (value: Value, finished: boolean) => void {
  return (value, finished) => {
    apply(value, { gesture });
    if (finished) workbench.history.endGesture();
  };
}
