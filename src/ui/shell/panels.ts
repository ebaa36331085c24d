import { create } from 'zustand';

export type PanelName = 'tree' | 'inspector' | 'dock';

const NARROW = matchMedia('(width < 760px)');
const ALL_CLOSED = { tree: false, inspector: false, dock: false };

/** A narrow window has room for one panel at a time, under the viewport, and starts with none. */
const startingPanels = ({ matches: narrow }: { matches: boolean }): Record<PanelName | 'narrow', boolean> => ({
  narrow,
  tree: !narrow,
  inspector: !narrow,
  dock: false,
});

/** Which panels are open. */
export const usePanels = create(() => startingPanels(NARROW));
NARROW.addEventListener('change', (event) => usePanels.setState(startingPanels(event)));

export function setPanelOpen(name: PanelName, open: boolean): void {
  usePanels.setState(({ narrow }) => ({ ...(narrow && ALL_CLOSED), [name]: open }));
}

export const togglePanel = (name: PanelName): void => setPanelOpen(name, !usePanels.getState()[name]);
