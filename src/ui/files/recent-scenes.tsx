import { History } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import {
  deleteRecentScene,
  openRecentScene,
  recentScenes,
  type RecentScene,
} from '../../workbench/documents/recent-scenes.ts';
import { formatBytes } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { Button } from '../widgets/button.tsx';
import { ConfirmButton } from '../widgets/confirm-button.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Entries, Entry } from '../widgets/entries.tsx';
import { Placeholder } from '../widgets/section.tsx';

const WHERE = { here: 'Open here', elsewhere: 'Open in another tab' };

export default function RecentScenes({ onClose }: { onClose: () => void }): ReactNode {
  const [scenes, setScenes] = useState<readonly RecentScene[]>();
  const [failure, setFailure] = useState<string>();
  const fail = (error: unknown): void => setFailure(messageOf(error));
  useEffect(() => void recentScenes(workbench).then(setScenes, fail), []);

  const open = (id: string): void => {
    onClose();
    void workbench.jobs.alertOnFailure(openRecentScene(workbench, id));
  };
  const remove = (id: string): void =>
    void deleteRecentScene(workbench, id)
      .then(() => recentScenes(workbench))
      .then(setScenes, fail);

  return (
    <Dialog title="Recent scenes" onClose={onClose}>
      <p className="hint">Every scene is saved in this browser as you work, and stays until you delete it.</p>
      {failure && <p role="alert">{failure}</p>}
      {scenes?.length === 0 && <Placeholder icon={History}>No scene has been saved yet.</Placeholder>}
      <Entries label="Recent scenes">
        {scenes?.map(({ id, title, savedAt, bytes, states, open: where }) => (
          <Entry
            key={id}
            title={title}
            at={savedAt}
            details={[
              formatBytes(bytes),
              ...(states > 0 ? [`${states} earlier state${states > 1 ? 's' : ''}`] : []),
              ...(where ? [WHERE[where]] : []),
            ]}
          >
            {!where && <ConfirmButton onConfirm={() => remove(id)}>Delete</ConfirmButton>}
            {where !== 'here' && <Button onClick={() => open(id)}>{where ? 'Open a copy' : 'Open'}</Button>}
          </Entry>
        ))}
      </Entries>
    </Dialog>
  );
}
