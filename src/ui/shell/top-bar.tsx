import {
  ChevronDown,
  File,
  FilePlus2,
  Folder,
  FolderOpen,
  History,
  Moon,
  PanelLeft,
  PanelRight,
  Redo2,
  RotateCcw,
  Save,
  Sun,
  Undo2,
} from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import { newScene } from '../../workbench/documents/new-scene.ts';
import { buttonFor, COMMANDS } from '../commands.ts';
import { ExportButton } from '../files/export-button.tsx';
import { chooseFiles } from '../files/file-input.tsx';
import { downloadProject } from '../files/save-scene.ts';
import { workbench } from '../page-workbench.ts';
import { ShareButton } from '../share/share-button.tsx';
import { useScene, useSceneIsEmpty } from '../stores.ts';
import { toggleTheme, useTheme } from '../theme/theme.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Logo } from '../widgets/logo.tsx';
import { Menu, MenuItem } from '../widgets/menu.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import { togglePanel } from './panels.ts';
import { RemeshButton } from './remesh-button.tsx';
import './top-bar.css';

const EarlierStates = lazy(() => import('../files/earlier-states.tsx'));
const RecentScenes = lazy(() => import('../files/recent-scenes.tsx'));

function FileButtons(): ReactNode {
  const [listing, setListing] = useState<'scenes' | 'states'>();
  const close = (): void => setListing(undefined);
  const empty = useSceneIsEmpty();
  const open = (
    <Button variant="ghost" icon={FolderOpen}>
      Open
      <ChevronDown className="menu-arrow" aria-hidden />
    </Button>
  );
  return (
    <>
      <Menu trigger={open}>
        <MenuItem icon={File} shortcut={COMMANDS.open.shortcuts[0]} onClick={COMMANDS.open.run}>
          {COMMANDS.open.label}
        </MenuItem>
        <MenuItem icon={Folder} onClick={() => chooseFiles('folder')}>
          Open a folder…
        </MenuItem>
        <MenuItem icon={History} onClick={() => setListing('scenes')}>
          Recent scenes…
        </MenuItem>
        <MenuItem icon={RotateCcw} onClick={() => setListing('states')}>
          Earlier states…
        </MenuItem>
        {!empty && (
          <MenuItem icon={Save} onClick={downloadProject}>
            Save a project file
          </MenuItem>
        )}
      </Menu>
      <OnDemand>
        {listing === 'scenes' && <RecentScenes onClose={close} />}
        {listing === 'states' && <EarlierStates onClose={close} />}
      </OnDemand>
      <Tooltip text="Start an empty scene">
        <Button
          variant="ghost"
          icon={FilePlus2}
          disabled={empty}
          onClick={() => void workbench.jobs.alertOnFailure(newScene(workbench))}
        >
          New
        </Button>
      </Tooltip>
    </>
  );
}

function HistoryButton({ name }: { name: 'undo' | 'redo' }): ReactNode {
  const step = useScene((state) => state[name === 'undo' ? 'past' : 'future'].at(-1));
  return (
    <IconButton
      {...buttonFor(COMMANDS[name])}
      icon={name === 'undo' ? Undo2 : Redo2}
      tooltip={step ? `${COMMANDS[name].label}: ${step.label}` : `Nothing to ${name}`}
      disabled={!step}
    />
  );
}

export function TopBar(): ReactNode {
  const dark = useTheme() === 'dark';
  return (
    <header className="top-bar">
      <h1>
        <Logo sizePx={22} />
        <span>Tessera</span>
      </h1>
      <FileButtons />
      <span className="divider" />
      <HistoryButton name="undo" />
      <HistoryButton name="redo" />
      <span className="spacer" />
      <IconButton icon={PanelLeft} label="Show or hide the object list" onClick={() => togglePanel('tree')} />
      <IconButton icon={PanelRight} label="Show or hide the inspector" onClick={() => togglePanel('inspector')} />
      <IconButton icon={dark ? Sun : Moon} label={dark ? 'Light theme' : 'Dark theme'} onClick={toggleTheme} />
      <span className="divider" />
      <RemeshButton />
      <ExportButton />
      <ShareButton />
    </header>
  );
}
