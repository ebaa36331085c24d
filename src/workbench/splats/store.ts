import { createStore } from 'zustand/vanilla';
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { SelectMode } from '../../geometry/splats/select-mode.ts';
import { NO_ADJUSTMENT, type ColorAdjustment } from '../../geometry/splats/splat-edits.ts';
import { watch } from '../../runtime/watch.ts';
import type { Revision } from '../../scene/history.ts';
import { perWorkbench } from '../workbench.ts';
import type { SplatCounts } from './counts.ts';
import type { SplatRegion } from './region.ts';
import type { SplatSelection } from './selection.ts';

/** A selection that is still being made. It stays on the GPU, so a frame shows it without waiting for a readback. */
export interface DraftSelection {
  readonly region: SplatRegion;
  readonly mode: SelectMode;
  readonly surface?: boolean;
  readonly camera?: Camera;
}

/** What the page shows of the splats being edited. */
export interface SplatSummary extends SplatCounts {
  /** The one that it describes. */
  readonly revision?: Revision;
  readonly objects: number;
  /** How many more objects are streamed. Their splats are counted by their chunks, which a crop makes rough. */
  readonly streamed: number;
  readonly selectionBounds: bounds.Bounds;
  readonly adjustment: ColorAdjustment;
}

export interface SplatState {
  /** Whether tools act on every visible object with splats, or only on those selected in the Scene list. */
  readonly scope: 'visible' | 'selected';
  /** Floaters that have been found and not yet removed. Any change to the scene forgets them. */
  readonly floaters?: SplatSelection;
  readonly floatersShown: 'marked' | 'removed';
  /** Off while colours are being judged. */
  readonly tinted: boolean;
  readonly draft?: DraftSelection;
  /** How many splats show as selected while the draft is a sphere or a box, once they have been counted. */
  readonly inDraft?: number;
  /** It is kept current only while the splat tool is chosen. */
  readonly summary: SplatSummary;
}

const NO_COUNTS = { splats: 0, selected: 0, deleted: 0, hidden: 0, locked: 0, objects: 0, streamed: 0 };

export const splatStore = perWorkbench((workbench) => {
  const summary = { ...NO_COUNTS, selectionBounds: bounds.EMPTY, adjustment: NO_ADJUSTMENT };
  const store = createStore<SplatState>(() => ({ scope: 'visible', floatersShown: 'marked', tinted: true, summary }));
  const inputs = (): unknown[] => [workbench.scene, workbench.history.getState().splatSelection];
  watch({ sources: [workbench.history], inputs }, () => store.setState({ floaters: undefined }));
  return store;
});
