import { useRef, useState } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { rotationFromEuler } from '../../geometry/maths/euler.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { MoveOptions, startMoving } from '../../workbench/editing/move-items.ts';
import { keepInView } from '../../workbench/view/keep-in-view.ts';
import { attempt } from '../attempt.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import type { Field } from '../widgets/field-binding.ts';
import { formatDegrees, isCoordinate, isFactor, positionField } from './number-fields.ts';

const AT_REST = { degrees: [0, 0, 0] as vec3.Vec3, factor: 1 };

/** Several things have no rotation or scale in common, so those two boxes apply a change and then return to rest. */
export function useMotionFields(start: () => ReturnType<typeof startMoving>, box: bounds.Bounds): Field[] {
  const [held, setHeld] = useState(AT_REST);
  const move = useRef<ReturnType<typeof startMoving>>(undefined);
  const apply = (shown: Partial<typeof AT_REST>, motion: MoveOptions, finished: boolean): void => {
    move.current ??= start();
    attempt(() => move.current?.(motion, { gesture: 'together' }));
    setHeld({ ...AT_REST, ...(!finished && shown) });
    if (!finished) return;
    move.current = undefined;
    workbench.history.endGesture();
  };
  const middle = bounds.center(box);
  return [
    positionField(
      middle,
      (to, options) => attempt(() => start()({ shift: vec3.subtract(to, middle) }, options)),
      bounds.longestSide(box),
    ),
    {
      kind: 'vector',
      label: 'Turn by',
      value: held.degrees,
      format: formatDegrees,
      perPixel: 0.5,
      accepts: isCoordinate,
      onChange: (degrees, finished) => apply({ degrees }, { turn: rotationFromEuler(degrees) }, finished),
    },
    {
      kind: 'number',
      label: 'Scale by',
      value: held.factor,
      format: formatNumber,
      perPixel: 0.005,
      accepts: (factor) => factor > 0 && isFactor(factor),
      onChange: (factor, finished) => keepInView(workbench, () => apply({ factor }, { factor }, finished)),
    },
  ];
}
