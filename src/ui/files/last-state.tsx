import { RotateCcw } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { fewNames } from '../../scene/difference.ts';
import { earlierStates, goBackTo, type EarlierState } from '../../workbench/documents/earlier-states.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import './earlier-states.css';

/** On the page of a scene that has been emptied, offers the way back. */
export function LastState(): ReactNode {
  const scene = useScene((state) => state.scene);
  const [last, setLast] = useState<EarlierState>();
  useEffect(() => {
    let isCurrent = true;
    // A page that keeps no scenes has no state to offer.
    void earlierStates(workbench, 1)
      .catch(() => [])
      .then(([state]) => isCurrent && setLast(state));
    return () => void (isCurrent = false);
  }, [scene]);
  if (!last || last.since.removed.length === 0) return null;
  return (
    <div className="last-state">
      <p>Earlier, this scene held {fewNames(last.since.removed)}.</p>
      <Button icon={RotateCcw} onClick={() => void workbench.jobs.alertOnFailure(goBackTo(workbench, last.id))}>
        Go back
      </Button>
    </div>
  );
}
