import { Link2 } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { canRun } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { useSceneIsEmpty } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Popover } from '../widgets/popover.tsx';

const SharePanel = lazy(() => workbench.jobs.track(import('./share-panel.tsx')));

/** The panel leaves the scene and the status bar's progress in view. */
export function ShareButton(): ReactNode {
  const isOfNoUse = useSceneIsEmpty() && !canRun(COMMANDS.share);
  const trigger = (
    <Button variant="primary" icon={Link2} disabled={isOfNoUse}>
      Share
    </Button>
  );
  return (
    <Popover title="Share this scene" trigger={trigger} wide>
      <OnDemand>
        <SharePanel />
      </OnDemand>
    </Popover>
  );
}
