import { lazy, type ReactNode } from 'react';
import { usePage } from '../page-store.ts';
import { PanelTabs } from '../widgets/panel-tabs.tsx';
import { SceneTree } from './scene-tree.tsx';

const CamerasPanel = lazy(() => import('../cameras/cameras-panel.tsx'));
const HistoryPanel = lazy(() => import('../history/history-panel.tsx'));

export function SideTabs(): ReactNode {
  const tab = usePage((page) => page.sideTab);
  return (
    <PanelTabs
      label="Lists"
      panels={{ Scene: <SceneTree />, Cameras: <CamerasPanel />, History: <HistoryPanel /> }}
      value={tab}
      onChange={(sideTab) => usePage.setState({ sideTab })}
    />
  );
}
