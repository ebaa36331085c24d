import { Hexagon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { RemeshPanel } from '../remesh/remesh-panel.tsx';
import { onPanelOpen, panelStore } from '../remesh/runs.ts';
import { useSceneIsEmpty } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Popover } from '../widgets/popover.tsx';

export function RemeshButton(): ReactNode {
  const empty = useSceneIsEmpty();
  const picking = useStore(panelStore, (state) => state.picking);
  const trigger = (
    <Button variant="ghost" icon={Hexagon} disabled={empty}>
      Remesh
    </Button>
  );
  return (
    <Popover title="Remesh" trigger={trigger} holdOpen={picking} onOpen={onPanelOpen}>
      <RemeshPanel />
    </Popover>
  );
}
