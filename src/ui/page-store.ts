import { create } from 'zustand';
import type { ItemId } from '../scene/items.ts';
import { setPanelOpen } from './shell/panels.ts';

export type DockTab = 'Spectrum' | 'Compare' | 'Fit' | 'Stats' | 'Benchmark';

interface PageState {
  /** The row whose name is being typed. */
  readonly renaming?: ItemId;
  /** Where the context menu is open, in the window. */
  readonly menuAt?: { readonly x: number; readonly y: number };
  readonly showsShortcuts: boolean;
  readonly sideTab: 'Scene' | 'Cameras' | 'History';
  readonly dockTab: DockTab;
  /** It outlasts a change of the spectrum's source, wherever the next one has a pane of that name. */
  readonly spectrumPane?: string;
}

/** What commands open in other parts of the page. */
export const usePage = create<PageState>(() => ({ showsShortcuts: false, sideTab: 'Scene', dockTab: 'Spectrum' }));

export function showInDock(dockTab: DockTab): void {
  usePage.setState({ dockTab });
  setPanelOpen('dock', true);
}
