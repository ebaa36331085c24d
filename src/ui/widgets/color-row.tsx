import type { ReactNode } from 'react';
import { linearFromSrgb, srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { Row } from './section.tsx';
import './fields.css';

interface ColorRowProps {
  readonly label: string;
  /** Linear. */
  readonly value: Vec3;
  /** `finished` is false while the picker is open. */
  readonly onChange: (value: Vec3, finished: boolean) => void;
}

const hexOf = (color: Vec3): string =>
  `#${color
    .map((part) =>
      Math.round(255 * srgbFromLinear(Math.min(1, part)))
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;

function colorOf(hex: string): Vec3 {
  const channel = (first: number): number => linearFromSrgb(parseInt(hex.slice(first, first + 2), 16) / 255);
  return [channel(1), channel(3), channel(5)];
}

/** The browser's own picker, which has an eyedropper and works by keyboard. */
export function ColorRow({ label, value, onChange }: ColorRowProps): ReactNode {
  return (
    <Row label={label}>
      <input
        className="color-box"
        type="color"
        aria-label={label}
        value={hexOf(value)}
        onChange={({ target, nativeEvent }) => onChange(colorOf(target.value), nativeEvent.type === 'change')}
      />
    </Row>
  );
}
