import { ChevronsLeftRight } from 'lucide-react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { clamp } from '../../geometry/maths/clamp.ts';
import './wipe.css';

const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

interface WipeProps {
  readonly sides: readonly [left: string, right: string];
  /** From 0 at the left edge to 1 at the right. */
  readonly at: number;
  readonly onMove: (to: number) => void;
}

/** A child of the stage, whose width it divides. */
export function Wipe({ sides, at, onMove }: WipeProps): ReactNode {
  const move = (to: number): void => onMove(clamp(to, 0, 1));
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
    move((clientX - left) / width);
  };
  const step = (event: KeyboardEvent): void => {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    move(at + KEY_STEPS[event.key]);
  };
  return (
    <div
      className="wipe"
      style={{ left: `${100 * at}%` }}
      role="slider"
      tabIndex={0}
      aria-label="Divider"
      aria-valuenow={Math.round(100 * at)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    >
      <span className="popup wipe-side">{sides[0]}</span>
      <span className="popup wipe-grip">
        <ChevronsLeftRight aria-hidden />
      </span>
      <span className="popup wipe-side">{sides[1]}</span>
    </div>
  );
}
