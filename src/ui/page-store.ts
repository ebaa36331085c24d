import { create } from 'zustand';
import type { ItemId } from '../scene/items.ts';
import { setPanelOpen } from './shell/panels.ts';

export type DockTab = 'Spectrum' | 'Compare' | 'Fit' | 'Stats' | 'Benchmark';
export type SideTab = 'Scene' | 'Cameras' | 'History';
export type DialogName = 'palette' | 'shortcuts' | 'address' | 'scenes' | 'states';

interface PageState {
  /** The row whose name is being typed. */
  readonly renaming?: ItemId;
  /** Where the context menu is open, in the window. */
  readonly menuAt?: { readonly x: number; readonly y: number };
  readonly dialog?: DialogName;
  /** It is kept here since typing may begin before the palette's code has arrived. */
  readonly paletteQuery: string;
  readonly sideTab: SideTab;
  readonly dockTab: DockTab;
  /** It outlasts a change of the spectrum's source, wherever the next one has a pane of that name. */
  readonly spectrumPane?: string;
}

/** What commands open in other parts of the page. */
export const usePage = create<PageState>(() => ({ paletteQuery: '', sideTab: 'Scene', dockTab: 'Spectrum' }));

export const showDialog = (dialog: DialogName): void => usePage.setState({ dialog, paletteQuery: '' });
export const closeDialog = (): void => usePage.setState({ dialog: undefined });

export function showInDock(dockTab: DockTab): void {
  usePage.setState({ dockTab });
  setPanelOpen('dock', true);
}
