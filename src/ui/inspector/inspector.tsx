import { MousePointerClick } from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import { closePanel } from '../remesh/runs.ts';
import { useRemeshTab } from '../remesh/use-remesh-tab.ts';
import { useSession } from '../stores.ts';
import { PanelTabs } from '../widgets/panel-tabs.tsx';
import { Placeholder } from '../widgets/section.tsx';
import { ViewInspector } from './view-inspector.tsx';
import './inspector.css';

const SelectionInspector = lazy(() => import('./selection-inspector.tsx'));
const HealthPanel = lazy(() => import('../health/health-panel.tsx'));
const PrintPanel = lazy(() => import('../print/print-panel.tsx'));
const RemeshPanel = lazy(() => import('../remesh/remesh-panel.tsx'));
const SplatPanel = lazy(() => import('../splats/splat-panel.tsx'));

type TabName = 'Remesh' | 'Splats' | 'Object' | 'Health' | 'Print' | 'View';

export function Inspector(): ReactNode {
  const id = useSession(({ selection }) => selection.at(-1));
  const editsSplats = useSession(({ tool }) => tool === 'splats');
  const remeshes = useRemeshTab();
  const subject = editsSplats ? 'the splat tool' : id;
  const [choice, setChoice] = useState<{ tab?: TabName; madeFor?: string }>({});
  // The tab follows the selection, and a choice of tab lasts until the selection changes. Health and Print stay, so
  // that one mesh after another can be worked on.
  const stays = (choice.tab === 'Health' || choice.tab === 'Print') && !editsSplats;
  if (choice.madeFor !== subject && !stays) setChoice({ madeFor: subject });
  const nothing = <Placeholder icon={MousePointerClick}>Click an object to see its facts and to place it.</Placeholder>;
  return (
    <PanelTabs<TabName>
      label="Inspector"
      panels={{
        ...(remeshes && { Remesh: <RemeshPanel /> }),
        ...(editsSplats && { Splats: <SplatPanel /> }),
        Object: id ? <SelectionInspector /> : nothing,
        Health: <HealthPanel />,
        Print: <PrintPanel />,
        View: <ViewInspector />,
      }}
      value={remeshes ? 'Remesh' : (choice.tab ?? (editsSplats ? 'Splats' : id ? 'Object' : 'View'))}
      onChange={(tab) => {
        closePanel();
        setChoice({ tab, madeFor: subject });
      }}
    />
  );
}
