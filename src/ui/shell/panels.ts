import { create } from 'zustand';

export type PanelName = 'tree' | 'inspector' | 'dock';

/** Which panels are open. A narrow window starts with all its room given to the viewport. */
export const usePanels = create<Record<PanelName, boolean>>(() => ({
  tree: innerWidth >= 760,
  inspector: innerWidth >= 760,
  dock: false,
}));

export const setPanelOpen = (name: PanelName, open: boolean): void => usePanels.setState({ [name]: open });
export const togglePanel = (name: PanelName): void => setPanelOpen(name, !usePanels.getState()[name]);
