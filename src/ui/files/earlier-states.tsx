import { RotateCcw } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import { fewNames } from '../../scene/difference.ts';
import { KEPT_DAYS } from '../../storage/earlier-states.ts';
import {
  deleteEarlierStates,
  earlierStates,
  goBackTo,
  type EarlierState,
} from '../../workbench/documents/earlier-states.ts';
import { workbench } from '../page-workbench.ts';
import { Button } from '../widgets/button.tsx';
import { ConfirmButton } from '../widgets/confirm-button.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Entries, Entry } from '../widgets/entries.tsx';
import { Placeholder } from '../widgets/section.tsx';
import './earlier-states.css';

/** What going back would do to the present scene. */
function effectOf({ removed, added, changed, settings }: EarlierState['since']): string {
  const effects = { 'Brings back': removed, 'Takes away': added, Reverts: changed };
  const sentences = Object.entries(effects).flatMap(([verb, names]) =>
    names.length > 0 ? `${verb} ${fewNames(names)}.` : [],
  );
  return [...sentences, ...(settings ? ['Reverts the settings.'] : [])].join(' ');
}

export default function EarlierStates({ onClose }: { onClose: () => void }): ReactNode {
  const [states, setStates] = useState<readonly EarlierState[]>();
  const [failure, setFailure] = useState<string>();
  const fail = (error: unknown): void => setFailure(messageOf(error));
  useEffect(() => void earlierStates(workbench).then(setStates, fail), []);

  const goBack = (id: string): void => {
    onClose();
    void workbench.jobs.alertOnFailure(goBackTo(workbench, id));
  };

  return (
    <Dialog title="Earlier states" onClose={onClose}>
      <p className="hint">
        Earlier states of this scene are kept in this browser for {KEPT_DAYS} days. Going back loses nothing: the
        present scene joins this list.
      </p>
      {failure && <p role="alert">{failure}</p>}
      {states?.length === 0 && <Placeholder icon={RotateCcw}>This scene has no earlier states.</Placeholder>}
      <Entries label="Earlier states">
        {states?.map(({ id, endedAt, change, since }) => (
          <Entry key={id} title={`Before ${change}`} at={endedAt} details={[]} note={effectOf(since)}>
            <Button onClick={() => goBack(id)}>Go back</Button>
          </Entry>
        ))}
      </Entries>
      {states && states.length > 0 && (
        <footer className="earlier-states-footer">
          <ConfirmButton onConfirm={() => void deleteEarlierStates(workbench).then(() => setStates([]), fail)}>
            Delete all earlier states
          </ConfirmButton>
        </footer>
      )}
    </Dialog>
  );
}
