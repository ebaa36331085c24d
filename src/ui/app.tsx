import { Tooltip } from '@base-ui/react/tooltip';
import { useEffect, type ReactNode } from 'react';
import { Dock } from './dock/dock.tsx';
import { DropTarget } from './files/drop-target.tsx';
import { FileInput } from './files/file-input.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { Layout } from './shell/layout.tsx';
import { StatusBar } from './shell/status-bar.tsx';
import { TopBar } from './shell/top-bar.tsx';
import { UnsupportedPage } from './shell/unsupported-page.tsx';
import { runShortcut } from './shortcuts.ts';
import { Stage } from './stage/stage.tsx';
import { useSession } from './stores.ts';
import { SideTabs } from './tree/side-tabs.tsx';
import { useLater } from './use-later.ts';

function BelowTopBar(): ReactNode {
  return (
    useLater() && (
      <>
        <Layout tree={<SideTabs />} stage={<Stage />} dock={<Dock />} inspector={<Inspector />} />
        <StatusBar />
      </>
    )
  );
}

function Editor(): ReactNode {
  const isShown = useLater();
  useEffect(() => {
    addEventListener('keydown', runShortcut);
    return () => removeEventListener('keydown', runShortcut);
  }, []);
  return (
    <Tooltip.Provider delay={450}>
      {isShown && (
        <div className="app">
          <TopBar />
          <BelowTopBar />
        </div>
      )}
      <FileInput />
      <DropTarget />
    </Tooltip.Provider>
  );
}

export function App(): ReactNode {
  const unsupported = useSession(({ gpu }) => (gpu.state === 'unsupported' ? gpu : undefined));
  return unsupported ? <UnsupportedPage status={unsupported} /> : <Editor />;
}
