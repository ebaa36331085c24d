import { anchorIsShown, unpinnedFrom } from './anchors.ts';
import type { SceneDocument } from './document.ts';

/**
 * What a page that cannot show hidden objects needs of a document. The source of a shrunk or remeshed result is hidden,
 * and often the largest file. What is pinned to it stays where it is.
 */
export function withoutHidden(document: SceneDocument): SceneDocument {
  const hidden = new Set(document.nodes.filter(({ visible }) => !visible).map(({ id }) => id));
  const shown = {
    ...document,
    notes: document.notes.filter(({ at }) => anchorIsShown(document, at)),
    measurements: document.measurements.filter(({ points }) => points.every((at) => anchorIsShown(document, at))),
  };
  return { ...document, ...unpinnedFrom(shown, hidden), nodes: document.nodes.filter(({ visible }) => visible) };
}
