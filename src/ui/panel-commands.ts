import { Keyboard, Moon, PanelLeft, PanelRight, Search, Timer } from 'lucide-react';
import type { Command } from './command.ts';
import { showInInspector } from './inspector/chosen-tab.ts';
import { showDialog, showInDock, usePage, type DockTab, type SideTab } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { setPanelOpen, togglePanel } from './shell/panels.ts';
import { toggleTheme, useTheme } from './theme/theme.ts';
import { reveal } from './widgets/reveal.ts';

const docked = (tab: DockTab, label: string, keywords: string): Command => ({
  label,
  keywords,
  shortcuts: [],
  run: () => showInDock(tab),
});

const listed = (sideTab: SideTab, label: string, keywords: string): Command => ({
  label,
  keywords,
  shortcuts: [],
  run() {
    usePage.setState({ sideTab });
    setPanelOpen('tree', true);
  },
});

const inViewTab = (section: string, label: string, keywords: string): Command => ({
  label,
  keywords,
  shortcuts: [],
  run() {
    showInInspector('View');
    reveal(section);
  },
});

/** Its type makes a new tab without a command an error. */
const TAB_COMMANDS: Record<SideTab | DockTab, Command> = {
  Scene: listed('Scene', 'Scene list', 'objects parts tree outline'),
  Cameras: listed('Cameras', 'Cameras', 'saved views'),
  History: listed('History', 'History', 'undo steps'),
  Spectrum: docked('Spectrum', 'Spectrum', 'fft frequencies power peaks aliasing distance field smooth'),
  Compare: docked('Compare', 'Deviation', 'compare report'),
  Fit: docked('Fit', 'Training', 'fit pause resume finish now quality photos'),
  Stats: docked('Stats', 'Stats', 'statistics frame time memory gpu'),
  Benchmark: { ...docked('Benchmark', 'Benchmark', 'speed gpu'), icon: Timer },
};

/** They lead to a part of the page, and change nothing in the scene. */
export const PANEL_COMMANDS = {
  palette: { label: 'Find an action', icon: Search, shortcuts: ['Mod+K', '/'], run: () => showDialog('palette') },
  shortcuts: {
    label: 'Keyboard shortcuts',
    icon: Keyboard,
    keywords: 'help keys licences',
    shortcuts: ['?'],
    run: () => showDialog('shortcuts'),
  },
  ...TAB_COMMANDS,
  cameraSettings: inViewTab('Camera', 'Camera settings', 'field of view roll exposure hold frame rate plain picture'),
  environment: inViewTab('Environment', 'Environment', 'light hdr exr sky background'),
  traceSettings: {
    label: 'Tracing settings',
    keywords: 'samples bounces denoise tone map aperture focus',
    shortcuts: [],
    needs: 'Turn on path tracing first',
    enabled: () => workbench.scene.view.traced === true && workbench.scene.nodes.length > 0,
    run: () => reveal('Tracing settings'),
  },
  splatDisplay: {
    ...inViewTab('Splats', 'How splats are drawn', 'centres rings depth filter scale sh degree'),
    needs: 'Open splats first',
    enabled: () => workbench.scene.nodes.some(({ asset }) => workbench.session.getState().assets[asset]?.splats > 0),
  },
  guides: inViewTab('Guides', 'Guides', 'grid axes pins labels scene unit'),
  diagnostics: inViewTab('Diagnostics', 'Diagnostics', 'bvh boxes tree quality ray cost tile heat map'),
  treePanel: { label: 'Show or hide the object list', icon: PanelLeft, shortcuts: [], run: () => togglePanel('tree') },
  inspectorPanel: {
    label: 'Show or hide the inspector',
    icon: PanelRight,
    shortcuts: [],
    run: () => togglePanel('inspector'),
  },
  theme: {
    label: 'Light or dark theme',
    labelNow: () => (useTheme.getState() === 'dark' ? 'Light theme' : 'Dark theme'),
    icon: Moon,
    shortcuts: [],
    run: toggleTheme,
  },
} satisfies Record<string, Command>;
