import { MousePointerClick } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { useRemeshTab } from '../remesh/use-remesh-tab.ts';
import { useSession } from '../stores.ts';
import { PanelTabs } from '../widgets/panel-tabs.tsx';
import { Placeholder } from '../widgets/section.tsx';
import { showInInspector, useChosenTab, type InspectorTab } from './chosen-tab.ts';
import { ViewInspector } from './view-inspector.tsx';
import './inspector.css';

const SelectionInspector = lazy(() => import('./selection-inspector.tsx'));
const HealthPanel = lazy(() => import('../health/health-panel.tsx'));
const PrintPanel = lazy(() => import('../print/print-panel.tsx'));
const RemeshPanel = lazy(() => import('../remesh/remesh-panel.tsx'));
const SplatPanel = lazy(() => import('../splats/splat-panel.tsx'));

export function Inspector(): ReactNode {
  const id = useSession(({ selection }) => selection.at(-1));
  const editsSplats = useSession(({ tool }) => tool === 'splats');
  const remeshes = useRemeshTab();
  const chosen = useChosenTab();
  const nothing = <Placeholder icon={MousePointerClick}>Click an object to see what can be done with it.</Placeholder>;
  return (
    <PanelTabs<InspectorTab>
      label="Inspector"
      panels={{
        ...(remeshes && { Remesh: <RemeshPanel /> }),
        ...(editsSplats && { Splats: <SplatPanel /> }),
        Object: id ? <SelectionInspector /> : nothing,
        Health: <HealthPanel />,
        Print: <PrintPanel />,
        View: <ViewInspector />,
      }}
      value={remeshes ? 'Remesh' : chosen}
      onChange={showInInspector}
    />
  );
}
