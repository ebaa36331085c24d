import { ChevronDown, FolderOpen, Moon, PanelLeft, PanelRight, Search, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../command.ts';
import { buttonFor, COMMANDS } from '../commands.ts';
import { ExportButton } from '../files/export-button.tsx';
import { CommandItem } from '../menus/command-item.tsx';
import { ShareButton } from '../share/share-button.tsx';
import { useScene, useSceneIsEmpty } from '../stores.ts';
import { useTheme } from '../theme/theme.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Keys } from '../widgets/keys.tsx';
import { Logo } from '../widgets/logo.tsx';
import { Menu } from '../widgets/menu.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import { RemeshButton } from './remesh-button.tsx';
import './top-bar.css';

const IN_OPEN_MENU = ['open', 'openFolder', 'openAddress', 'recentScenes', 'earlierStates', 'saveProject'] as const;

function FileButtons(): ReactNode {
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
        {IN_OPEN_MENU.map((name) => (
          <CommandItem key={name} command={COMMANDS[name]} />
        ))}
      </Menu>
      <Tooltip text={COMMANDS.newScene.label}>
        <Button
          variant="ghost"
          icon={COMMANDS.newScene.icon}
          disabled={empty}
          onClick={() => runCommand(COMMANDS.newScene)}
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
      icon={COMMANDS[name].icon}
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
      <button className="palette-button" onClick={() => runCommand(COMMANDS.palette)}>
        <Search aria-hidden />
        <span className="button-label">{COMMANDS.palette.label}</span>
        <Keys shortcut={COMMANDS.palette.shortcuts[0]} />
      </button>
      <span className="spacer" />
      <IconButton {...buttonFor(COMMANDS.treePanel)} icon={PanelLeft} />
      <IconButton {...buttonFor(COMMANDS.inspectorPanel)} icon={PanelRight} />
      <IconButton {...buttonFor(COMMANDS.theme)} icon={dark ? Sun : Moon} data-optional />
      <span className="divider" />
      <RemeshButton />
      <ExportButton />
      <ShareButton />
    </header>
  );
}
