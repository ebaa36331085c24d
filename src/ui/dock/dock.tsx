import { Tabs } from '@base-ui/react/tabs';
import {
  ChevronDown,
  ChevronUp,
  Gauge,
  GitCompareArrows,
  Images,
  Radar,
  SlidersHorizontal,
  Timer,
  type LucideIcon,
} from 'lucide-react';
import { lazy, useEffect, type ReactNode } from 'react';
import { fitStore } from '../../workbench/fit/store.ts';
import { showInDock, usePage, type DockTab } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { setPanelOpen, togglePanel, usePanels } from '../shell/panels.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { ChosenPanel } from '../widgets/panel-tabs.tsx';
import { StatsPanel } from './stats-panel.tsx';

const BenchPanel = lazy(() => import('../bench/bench-panel.tsx'));
const ComparePanel = lazy(() => import('../compare/compare-panel.tsx'));
const FitPanel = lazy(() => import('../fit/fit-panel.tsx'));
const SpectrumPanel = lazy(() => import('../spectrum/spectrum-panel.tsx'));

/** A panel exists only while its tab is in view, so a hidden one costs nothing. */
const TABS: readonly { name: DockTab; icon: LucideIcon; panel: ReactNode }[] = [
  { name: 'Spectrum', icon: Radar, panel: <SpectrumPanel /> },
  { name: 'Compare', icon: GitCompareArrows, panel: <ComparePanel /> },
  { name: 'Fit', icon: Images, panel: <FitPanel /> },
  { name: 'Stats', icon: Gauge, panel: <StatsPanel /> },
  { name: 'Benchmark', icon: Timer, panel: <BenchPanel /> },
];

export function Dock(): ReactNode {
  const open = usePanels((panels) => panels.dock);
  // On a phone the inspector takes the dock's place, and starts closed.
  const narrow = usePanels((panels) => panels.narrow);
  const chosen = usePage((page) => page.dockTab);
  // Few people need the benchmark. Stats, Diagnostics and the palette lead to it.
  const offered = TABS.filter(({ name }) => name !== 'Benchmark' || name === chosen);
  useEffect(
    () =>
      fitStore(workbench).subscribe(
        (now, before) =>
          now.status &&
          now.status.state !== 'done' &&
          now.status.settings !== before.status?.settings &&
          showInDock('Fit'),
      ),
    [],
  );
  return (
    <Tabs.Root
      className="tabs"
      value={open ? chosen : null}
      onValueChange={(name: DockTab | null) => name && showInDock(name)}
    >
      <div className="panel-header">
        {narrow && (
          <Button icon={SlidersHorizontal} onClick={() => setPanelOpen('inspector', true)}>
            Inspector
          </Button>
        )}
        <Tabs.List className="tab-list" aria-label="Analysis">
          {offered.map(({ name, icon: Icon }) => (
            <Tabs.Tab key={name} className="tab" value={name}>
              <Icon aria-hidden />
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <IconButton
          icon={open ? ChevronDown : ChevronUp}
          label={open ? 'Collapse the dock' : 'Expand the dock'}
          side="top"
          onClick={() => togglePanel('dock')}
        />
      </div>
      {open && <ChosenPanel name={chosen}>{TABS.find(({ name }) => name === chosen)?.panel}</ChosenPanel>}
    </Tabs.Root>
  );
}
