/** All that can be done to splats, as one chunk that is fetched on first use. */
export { levelGround, setScale } from './align.ts';
export { splatCounts } from './counts.ts';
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
} from './edit.ts';
export { endFloaterPreview, previewFloaters, removeFloaters } from './floaters.ts';
export { duplicateSplats, mergeSplats, separateSplats } from './objects.ts';
export {
  deselectSplats,
  growSplatSelection,
  invertSplatSelection,
  selectSplats,
  splatColorAt,
  splatHistogram,
} from './select.ts';
