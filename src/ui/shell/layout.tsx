import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { useLater } from '../use-later.ts';
import { setPanelOpen, usePanels, type PanelName } from './panels.ts';
import './layout.css';

interface SidePanelProps {
  readonly name: PanelName;
  readonly open: boolean;
  readonly openPx: number;
  readonly minPx: number;
  readonly closedPx?: number;
  readonly children: ReactNode;
}

/** A panel that opens and closes both by dragging its edge and through `usePanels`. */
function SidePanel({ name, open, openPx, minPx, closedPx = 0, children }: SidePanelProps): ReactNode {
  const [initialPx] = useState(open ? openPx : closedPx);
  const lastOpenPx = useRef(openPx);
  const panel = usePanelRef();
  const wasOpen = useRef(open);
  const isFilled = useLater();

  useEffect(() => {
    // It starts at the right size, and one that joins a group cannot be asked about itself until the group has seen it.
    if (open === wasOpen.current) return;
    wasOpen.current = open;
    if (!panel.current || open !== panel.current.isCollapsed()) return;
    if (open) panel.current.resize(lastOpenPx.current);
    else panel.current.collapse();
  }, [open, panel]);

  const onResize = ({ inPixels }: { inPixels: number }): void => {
    const isOpen = inPixels > (closedPx + minPx) / 2;
    if (isOpen) lastOpenPx.current = inPixels;
    if (isOpen !== open) setPanelOpen(name, isOpen);
  };

  return (
    <Panel
      id={`${name}-panel`}
      className="panel"
      panelRef={panel}
      defaultSize={initialPx}
      minSize={minPx}
      maxSize="80%"
      collapsible
      collapsedSize={closedPx}
      groupResizeBehavior="preserve-pixel-size"
      onResize={onResize}
    >
      {isFilled && (open || closedPx > 0) && children}
    </Panel>
  );
}

/** The dock runs under the list as well as the viewport, since its charts need the width. */
export function Layout({ tree, stage, dock, inspector }: Record<PanelName | 'stage', ReactNode>): ReactNode {
  const [roomy] = useState(innerWidth >= 1100);
  const [dockPx] = useState(Math.min(360, Math.max(0.4 * innerHeight, innerHeight - 440)));
  const { narrow, ...open } = usePanels();
  const below = narrow && open.tree ? tree : narrow && open.inspector ? inspector : undefined;
  return (
    <main className="layout">
      <Group orientation="horizontal">
        <Panel id="centre-panel" minSize={narrow ? 60 : 240}>
          <Group orientation="vertical">
            <Panel id="upper-panel" className="panel" minSize={100}>
              <Group orientation="horizontal">
                {!narrow && (
                  <>
                    <SidePanel name="tree" open={open.tree} openPx={roomy ? 252 : 180} minPx={176}>
                      {tree}
                    </SidePanel>
                    <Separator className="splitter" aria-label="Resize the object list" />
                  </>
                )}
                <Panel id="stage-panel" className="panel" minSize={60}>
                  {stage}
                </Panel>
              </Group>
            </Panel>
            <Separator className="splitter" aria-label="Resize the dock" />
            <SidePanel name="dock" open={open.dock || below !== undefined} openPx={dockPx} minPx={140} closedPx={40}>
              {below ?? dock}
            </SidePanel>
          </Group>
        </Panel>
        {!narrow && (
          <>
            <Separator className="splitter" aria-label="Resize the inspector" />
            <SidePanel name="inspector" open={open.inspector} openPx={roomy ? 316 : 280} minPx={272}>
              {inspector}
            </SidePanel>
          </>
        )}
      </Group>
    </main>
  );
}
