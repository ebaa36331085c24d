import { Download } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { useSceneIsEmpty } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';

const ExportPanel = lazy(async () => ({ default: (await import('./export-panel.tsx')).ExportPanel }));

export function ExportButton(): ReactNode {
  const isEmpty = useSceneIsEmpty();
  const trigger = (
    <Button variant="ghost" icon={Download} disabled={isEmpty}>
      Export
    </Button>
  );
  if (isEmpty) return <Tooltip text="Open something to export it">{trigger}</Tooltip>;
  return (
    <Popover title="Export" trigger={trigger}>
      <OnDemand>
        <ExportPanel />
      </OnDemand>
    </Popover>
  );
}
