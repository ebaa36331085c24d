import type { InPart } from '../geometry/models/parts.ts';
import { anchorIsShown, holderIsShown, type AnchoredScene } from './anchors.ts';
import type { SceneDocument } from './document.ts';
import { isPoseOf } from './imported-views.ts';
import { findIn, isSwitchedOn, mapKinds } from './items.ts';
import { outlineOf } from './outline.ts';
import type { SavedView } from './schema/organisation.ts';
import { withoutHidden } from './without-hidden.ts';

/** A view that came with an object is hidden with that object, and with the part that holds its camera. */
function viewIsShown(within: AnchoredScene, { node, camera: pose }: SavedView): boolean {
  const holder = findIn(within.scene, 'nodes', node);
  const model = holder && within.models?.loaded(holder.asset);
  const partIsShown = ({ part = 0 }: InPart): boolean => anchorIsShown(within, { node, part, point: [0, 0, 0] });
  if (!model) return partIsShown({});
  const own = model.cameras?.filter((camera) => isPoseOf(camera, pose)) ?? [];
  return holderIsShown(within.scene, node) && own.every(partIsShown);
}

/**
 * What someone else may be given of a document: no trace of a hidden object, not even its name on a group or a view, nothing
 * that is pinned to a hidden part, and no light or section plane that is switched off. The assets that nothing names any more are still listed.
 */
export function shownScene(document: SceneDocument, models?: AnchoredScene['models']): SceneDocument {
  const savedViews = document.savedViews.filter((view) => viewIsShown({ scene: document, models }, view));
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
