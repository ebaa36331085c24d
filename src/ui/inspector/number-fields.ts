import { useState } from 'react';
import { longestSide } from '../../geometry/maths/bounds.ts';
import { eulerFromRotation, rotationFromEuler } from '../../geometry/maths/euler.ts';
import type { Quat } from '../../geometry/maths/quat.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { sceneBounds } from '../../runtime/node-bounds.ts';
import { LIMITS } from '../../scene/document.ts';
import type { EditOptions } from '../../scene/history.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import type { Field } from '../widgets/field-binding.ts';
import { inGesture } from './in-gesture.ts';

type Apply<Value> = (value: Value, options: EditOptions) => void;

export const isCoordinate = (value: number): boolean => Math.abs(value) <= LIMITS.magnitude;
export const isFactor = (value: number): boolean => isCoordinate(value) && isCoordinate(1 / value);
export const formatDegrees = (degrees: number): string => String(Number(degrees.toFixed(1)));

/** Short enough for a third of a row. */
function formatCoordinate(value: number): string {
  const size = Math.abs(value);
  if (size < 1e-9 || size >= 1) return formatNumber(value);
  return size < 0.001 ? value.toExponential(0) : String(Number(value.toFixed(4)));
}

/** A drag across the panel covers about `size`, by default the scene's. */
export function positionField(
  value: Vec3,
  apply: Apply<Vec3>,
  size = longestSide(sceneBounds(workbench.runtime)),
): Field {
  const onChange = inGesture('position', apply);
  return {
    kind: 'vector',
    label: 'Position',
    value,
    format: formatCoordinate,
    perPixel: (size || 1) / 200,
    accepts: isCoordinate,
    onChange,
  };
}

/** Angles stay as they were typed for as long as they describe the rotation: 270 does not turn into -90. */
export function useRotationField(rotation: Quat, apply: Apply<Quat>): Field {
  const [typed, setTyped] = useState<Vec3>();
  const current = typed && rotationFromEuler(typed).every((part, i) => Math.abs(part - rotation[i]) < 1e-9);
  return {
    kind: 'vector',
    label: 'Rotation',
    value: current ? typed : eulerFromRotation(rotation),
    format: formatDegrees,
    perPixel: 0.5,
    accepts: isCoordinate,
    onChange: inGesture('rotation', (degrees, options) => {
      setTyped(degrees);
      apply(rotationFromEuler(degrees), options);
    }),
  };
}

/** From 0 to 1, unless `range` says otherwise. */
export function sliderField(
  label: string,
  value: number,
  apply: Apply<number>,
  range = { min: 0, max: 1, step: 0.01 },
): Field {
  return { kind: 'slider', label, value, ...range, onChange: inGesture(label, apply) };
}

/** Zero or more, with no upper end. `usual` sets the speed of a drag that starts from zero. */
export function amountField(label: string, value: number, apply: Apply<number>, usual = 1): Field {
  const accepts = (amount: number): boolean => amount >= 0 && isCoordinate(amount);
  return {
    kind: 'number',
    label,
    value,
    format: formatNumber,
    perPixel: (value || usual) / 100,
    accepts,
    onChange: inGesture(label, apply),
  };
}
