import { lazy, type ReactNode } from 'react';
import { usePage } from '../page-store.ts';
import { OnDemand } from '../widgets/on-demand.tsx';

const ContextMenu = lazy(() => import('./context-menu.tsx'));
const ShortcutSheet = lazy(() => import('./shortcut-sheet.tsx'));

export function PagePopups(): ReactNode {
  const { menuAt, showsShortcuts } = usePage();
  return (
    <OnDemand>
      {menuAt && <ContextMenu at={menuAt} />}
      {showsShortcuts && <ShortcutSheet />}
    </OnDemand>
  );
}
