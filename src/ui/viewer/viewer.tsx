import { Maximize, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { sceneTitle } from '../../scene/title.ts';
import { StatusBar } from '../shell/status-bar.tsx';
import { Stage } from '../stage/stage.tsx';
import { useScene, useSceneIsEmpty } from '../stores.ts';
import { toggleTheme, useTheme } from '../theme/theme.ts';
import { IconButton } from '../widgets/button.tsx';
import { Logo } from '../widgets/logo.tsx';
import './viewer.css';

function toggleFullScreen(): void {
  void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
}

/** The page of a view-only link: the scene, and nothing that edits it. */
export function Viewer(): ReactNode {
  const title = useScene(({ scene }) => sceneTitle(scene));
  const [empty, dark] = [useSceneIsEmpty(), useTheme() === 'dark'];
  return (
    <div className="app viewer">
      <header>
        <Logo sizePx={20} />
        <h1 className="truncate">{empty ? 'Tessera' : title}</h1>
        <IconButton icon={dark ? Sun : Moon} label={dark ? 'Light theme' : 'Dark theme'} onClick={toggleTheme} />
        {document.fullscreenEnabled && <IconButton icon={Maximize} label="Full screen" onClick={toggleFullScreen} />}
      </header>
      <main className="layout panel">
        <Stage />
      </main>
      <StatusBar />
    </div>
  );
}
