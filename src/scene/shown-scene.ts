import { anchorIsShown, type AnchoredScene } from './anchors.ts';
import type { SceneDocument } from './document.ts';
import { isSwitchedOn, mapKinds } from './items.ts';
import { outlineOf } from './outline.ts';
import { withoutHidden } from './without-hidden.ts';

/**
 * What someone else may be given of a document: no trace of a hidden object, not even its name on a group or a view, nothing
 * that is pinned to a hidden part, and no light or section plane that is switched off. The assets that nothing names any more are still listed.
 */
export function shownScene(document: SceneDocument, models?: AnchoredScene['models']): SceneDocument {
  const savedViews = document.savedViews.filter(({ node }) =>
    anchorIsShown({ scene: document }, { node, point: [0, 0, 0] }),
  );
  const shown = withoutHidden({ ...document, savedViews }, models);
  const inUse = new Set(outlineOf(shown).flatMap(({ item, within }) => (item.list === 'nodes' ? within : [])));
  const { presentation } = shown;
  const stops = new Set([...shown.savedViews, ...shown.notes].map(({ id }) => id));
  return {
    ...shown,
    ...(presentation?.tour && {
      presentation: { ...presentation, tour: presentation.tour.filter((id) => stops.has(id)) },
    }),
    groups: shown.groups.filter(({ id }) => inUse.has(id)),
    ...mapKinds(shown, (item) => (isSwitchedOn(item) === false ? undefined : item.value)),
  };
}
