import { lazy, type ReactNode } from 'react';
import { animatedNodes } from '../../runtime/clips.ts';
import { useScene, useSession } from '../stores.ts';
import { OnDemand } from '../widgets/on-demand.tsx';

const Timeline = lazy(async () => ({ default: (await import('./timeline.tsx')).Timeline }));

/** The timeline, while an object in view has animation. */
export function TimelineSlot(): ReactNode {
  const assets = useSession((session) => session.assets);
  const isAnimated = useScene(({ scene }) => animatedNodes(scene, { assets }).length > 0);
  return (
    isAnimated && (
      <OnDemand>
        <Timeline />
      </OnDemand>
    )
  );
}
