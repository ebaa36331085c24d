import { startTransition, useEffect, useState } from 'react';
import { workbench } from './page-workbench.ts';

/**
 * False at first. What waits for it is rendered in short turns and shown in a task of its own, so that no task of the page's
 * load is long. `idle` waits for that.
 */
export function useLater(): boolean {
  const [isDue, setIsDue] = useState(false);
  useEffect(() => {
    if (isDue) return undefined;
    let markShown: (() => void) | undefined;
    void workbench.jobs.track(new Promise<void>((resolve) => (markShown = resolve)));
    startTransition(() => setIsDue(true));
    return markShown;
  }, [isDue]);
  return isDue;
}
