import { useStore } from 'zustand';
import { splatToolStore } from '../../viewport/splat-tools/store.ts';
import { splatStore } from '../../workbench/splats/store.ts';
import { workbench } from '../page-workbench.ts';

/**
 * How many splats are tinted as selected, with those in a sphere or a box that is still being placed. Returns undefined
 * while those have not been counted.
 */
export function useShownCount(): number | undefined {
  const isPlacing = useStore(splatToolStore(workbench), (state) => state.volumePending);
  return useStore(splatStore(workbench), ({ summary, inDraft }) => (isPlacing ? inDraft : summary.selected));
}
