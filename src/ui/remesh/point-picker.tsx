import { MousePointerClick } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Button } from '../widgets/button.tsx';
import { Row } from '../widgets/section.tsx';
import { addClickedPoints, pointsOf, startRun, type PointList, type Target } from './runs.ts';

const WORDS = {
  drop: { label: 'Drop pieces', start: 'Pick', clear: 'Restore', hint: 'Click a piece in the viewport to drop it.' },
  drainAt: { label: 'Own holes', start: 'Place', clear: 'Clear', hint: 'Click the model where a hole should go.' },
};

interface PointPickerProps {
  readonly target: Target;
  readonly list: PointList;
  /** The list that clicks go to now. */
  readonly picking: PointList | undefined;
  readonly onPick: (list: PointList | undefined) => void;
}

/** Adds the points of a result that are clicked in the viewport to one of its settings, and takes them out again. */
export function PointPicker({ target, list, picking, onPick }: PointPickerProps): ReactNode {
  const isPicking = picking === list;
  useEffect(() => (isPicking ? addClickedPoints(list) : undefined), [isPicking, list]);
  const count = pointsOf(target)[list]?.length;
  const { label, start, clear, hint } = WORDS[list];
  return (
    <>
      <Row label={label}>
        <div className="remesh-buttons">
          <Button
            icon={MousePointerClick}
            disabled={!target.result}
            onClick={() => onPick(isPicking ? undefined : list)}
          >
            {isPicking ? 'Done' : start}
          </Button>
          {count && (
            <Button variant="ghost" onClick={() => void startRun(target, { [list]: [] })}>
              {clear} {count}
            </Button>
          )}
        </div>
      </Row>
      {isPicking && <p className="hint">{hint}</p>}
    </>
  );
}
