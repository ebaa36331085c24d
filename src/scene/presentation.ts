/** What a visitor sees of a scene: the author's `presentation`, with the defaults for what it leaves out. */
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { NOTES, type Note } from '../items/notes/kind.ts';
import { anchorInWorld, anchorIsShown, poseInWorld, type AnchoredScene } from './anchors.ts';
import type { CameraPose, Scene, SceneDocument } from './document.ts';
import { findItem, type ItemId } from './items.ts';
import { sceneTitle, stemOf } from './title.ts';

export const DEFAULT_BACKGROUND: Vec3 = [0.07, 0.075, 0.085];

/** The shape that the start view and the tour's cameras are composed for, and that the poster and the stills have. */
export const STILL_ASPECT = 16 / 9;

/** A note without a camera is seen from this share of the start view's distance to it. */
const NOTE_APPROACH = 0.6;

export interface TourStop {
  /** That of its saved view or note. */
  readonly id: ItemId;
  readonly title: string;
  /** Empty for a saved view. */
  readonly text: string;
  /** In world space. */
  readonly camera: CameraPose;
}

export const titleOf = (scene: Scene): string =>
  scene.presentation?.title ?? sceneTitle({ nodes: scene.nodes.map(({ name }) => ({ name: stemOf(name) })) });

export const backgroundOf = ({ presentation }: Scene): Vec3 => presentation?.background ?? DEFAULT_BACKGROUND;

export const startOf = ({ presentation, camera }: Pick<SceneDocument, 'presentation' | 'camera'>): CameraPose =>
  presentation?.start ?? camera;

/** The scene without the measurements and section planes that its author keeps from visitors. */
export function presented<Whole extends Scene>(scene: Whole): Whole {
  const { measurements, sections } = scene.presentation ?? {};
  return { ...scene, ...(measurements === false && { measurements: [] }), ...(sections === false && { sections: [] }) };
}

/** By default the saved views and then the notes. Views that came with a file count only where the author saved none. */
export function tourIds({ presentation, savedViews, notes }: Scene): readonly ItemId[] {
  const own = savedViews.filter(({ node }) => node === undefined);
  return presentation?.tour ?? [...(own.length > 0 ? own : savedViews), ...notes].map(({ id }) => id);
}

export function noteStop(within: AnchoredScene, note: Note, start: CameraPose): TourStop {
  const target = anchorInWorld(within, note.at);
  const arm = vec3.subtract(start.position, vec3.distance(start.position, target) > 0 ? target : start.target);
  const camera = note.camera ?? { ...start, target, position: vec3.add(target, vec3.scale(arm, NOTE_APPROACH)) };
  return { id: note.id, title: note.title ?? '', text: note.text, camera };
}

/** What to call a stop in a list. */
export const stopName = ({ title, text }: TourStop): string => NOTES.nameOf!({ title, text } as Note);

export function tourOf(within: AnchoredScene, start: CameraPose): TourStop[] {
  const { scene } = within;
  return [...new Set(tourIds(scene))].flatMap((id) => {
    const item = findItem(scene, id);
    if (item?.list === 'savedViews')
      return { id, title: item.value.name, text: '', camera: poseInWorld(scene, item.value) };
    return item?.list === 'notes' && anchorIsShown(within, item.value.at) ? noteStop(within, item.value, start) : [];
  });
}
