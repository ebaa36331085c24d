import { useState } from 'react';
import { workbench } from './page-workbench.ts';

/** For a button that starts a job: whether that is running, and the way to start it. A failure becomes an alert. */
export function useAction(): [isBusy: boolean, start: (work: Promise<unknown>) => void] {
  const [running, setRunning] = useState(0);
  const start = (work: Promise<unknown>): void => {
    setRunning((count) => count + 1);
    void workbench.jobs.alertOnFailure(work).then(() => setRunning((count) => count - 1));
  };
  return [running > 0, start];
}
