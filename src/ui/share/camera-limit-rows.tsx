import type { ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import type { CameraLimits } from '../../scene/schema/presentation.ts';
import { Row } from '../widgets/section.tsx';

interface NumberRowProps {
  readonly label: string;
  readonly unit: string | undefined;
  /** What it means to leave the box empty. */
  readonly empty: string;
  readonly value: number | undefined;
  /** It may throw, and the box then says why. */
  readonly onChange: (value: number | undefined) => void;
}

/** A number that may be left out. It is taken on Enter, or when the box loses the focus. */
export function NumberRow({ label, unit, empty, value, onChange }: NumberRowProps): ReactNode {
  const shown = value === undefined ? '' : String(Number(value.toPrecision(6)));
  const take = (box: HTMLInputElement): void => {
    if (box.value === shown || box.validity.badInput) return;
    try {
      onChange(box.value === '' ? undefined : box.valueAsNumber);
    } catch (error) {
      box.setCustomValidity(messageOf(error));
      box.value = shown;
      box.reportValidity();
    }
  };
  return (
    <Row label={label}>
      <span className="with-unit" data-unit={unit}>
        <input
          key={shown}
          className="text-box"
          type="number"
          step="any"
          aria-label={label}
          placeholder={empty}
          defaultValue={shown}
          onInput={({ currentTarget }) => currentTarget.setCustomValidity('')}
          onBlur={({ currentTarget }) => take(currentTarget)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && take(currentTarget)}
        />
      </span>
    </Row>
  );
}

const LABELS: Readonly<Record<keyof CameraLimits, string>> = {
  nearest: 'Nearest',
  farthest: 'Farthest',
  lowestDegrees: 'Lowest angle',
  highestDegrees: 'Highest angle',
  turnDegrees: 'Widest turn',
};

interface CameraLimitRowsProps {
  readonly limits: CameraLimits;
  readonly unit: string | undefined;
  readonly onChange: (limits: CameraLimits) => void;
}

export function CameraLimitRows({ limits, unit, onChange }: CameraLimitRowsProps): ReactNode {
  return (Object.keys(LABELS) as (keyof CameraLimits)[]).map((key) => (
    <NumberRow
      key={key}
      label={LABELS[key]}
      unit={key.endsWith('Degrees') ? '°' : unit}
      empty="No limit"
      value={limits[key]}
      onChange={(value) => onChange({ ...limits, [key]: value })}
    />
  ));
}
