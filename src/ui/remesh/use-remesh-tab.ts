import { useEffect } from 'react';
import { useStore } from 'zustand';
import { useScene, useSession } from '../stores.ts';
import { closePanel, findTarget, panelStore } from './runs.ts';

/** Whether the inspector shows the Remesh tab. It goes once something else is selected than its source or its result. */
export function useRemeshTab(): boolean {
  const openOn = useStore(panelStore, (state) => state.openOn);
  const nodes = useScene(({ scene }) => (openOn ? scene.nodes : undefined));
  const isStillMeant = useSession(
    (session) =>
      nodes !== undefined &&
      (session.selection.length === 0 || session.selectedNodes.length > 0 || openOn?.source === undefined) &&
      findTarget(nodes, session)?.source.id === openOn?.source,
  );
  useEffect(() => {
    if (!openOn || isStillMeant) return undefined;
    // A result comes into the scene a moment before the selection passes to it.
    const timer = setTimeout(closePanel);
    return () => clearTimeout(timer);
  }, [openOn, isStillMeant]);
  return openOn !== undefined;
}
