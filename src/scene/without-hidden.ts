import { anchorsAreShown, unpinnedFrom, type AnchoredScene } from './anchors.ts';
import type { SceneDocument } from './document.ts';
import { mapKinds } from './items.ts';

/**
 * What a page that cannot show hidden objects needs of a document. The source of a shrunk or remeshed result is hidden,
 * and often the largest file. What is pinned to it stays where it is.
 */
export function withoutHidden(document: SceneDocument, models?: AnchoredScene['models']): SceneDocument {
  const hidden = new Set(document.nodes.filter(({ visible }) => !visible).map(({ id }) => id));
  const within = { scene: document, models };
  const shown = {
    ...document,
    ...mapKinds(document, (item) => (anchorsAreShown(within, item) ? item.value : undefined)),
  };
  return {
    ...document,
    ...unpinnedFrom({ scene: shown, models }, hidden),
    nodes: document.nodes.filter(({ visible }) => visible),
  };
}
