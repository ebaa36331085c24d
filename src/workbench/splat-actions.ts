/** All that can be done to splats, as one chunk that is fetched on first use. */
export { levelGround, setScale } from './splat-align.ts';
export { splatCounts } from './splat-counts.ts';
export {
  adjustSplatColor,
  cropSplats,
  deleteSplats,
  hideSplats,
  lockSplats,
  restoreSplats,
  transformSplats,
  unhideSplats,
  unlockSplats,
} from './splat-edit.ts';
export { endFloaterPreview, previewFloaters, removeFloaters } from './splat-floaters.ts';
export { duplicateSplats, mergeSplats, separateSplats } from './splat-objects.ts';
export {
  deselectSplats,
  growSplatSelection,
  invertSplatSelection,
  selectSplats,
  splatColorAt,
  splatHistogram,
} from './splat-select.ts';
