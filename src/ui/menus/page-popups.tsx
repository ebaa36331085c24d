import { createElement, lazy, type ComponentType, type ReactNode } from 'react';
import { closeDialog, usePage, type DialogName } from '../page-store.ts';
import { OnDemand } from '../widgets/on-demand.tsx';

const ContextMenu = lazy(() => import('./context-menu.tsx'));

const DIALOGS: Record<DialogName, ComponentType<{ onClose: () => void }>> = {
  palette: lazy(() => import('./command-palette.tsx')),
  shortcuts: lazy(() => import('./shortcut-sheet.tsx')),
  address: lazy(() => import('../files/address-dialog.tsx')),
  scenes: lazy(() => import('../files/recent-scenes.tsx')),
  states: lazy(() => import('../files/earlier-states.tsx')),
};

export function PagePopups(): ReactNode {
  const menuAt = usePage((page) => page.menuAt);
  const dialog = usePage((page) => page.dialog);
  return (
    <OnDemand>
      {menuAt && <ContextMenu at={menuAt} />}
      {dialog && createElement(DIALOGS[dialog], { onClose: closeDialog })}
    </OnDemand>
  );
}
