import { seenAt } from '../controls/screen.ts';
import type { Camera } from '../geometry/cameras/camera.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import { anchorInWorld, anchorIsShown } from '../scene/anchors.ts';
import type { CameraPose } from '../scene/document.ts';
import type { ItemId } from '../scene/items.ts';
import { noteStop, stopName, type TourStop } from '../scene/presentation.ts';
import { box, element } from './dom.ts';

/** What is laid over the picture, and follows it. Its camera is in CSS pixels. */
export interface Overlay {
  readonly element: Element;
  follow(camera: Camera): void;
}

/** Centres an element on a point of the world, or hides it while that is out of view. */
export function pinTo(pinned: HTMLElement, camera: Camera, point: Vec3): void {
  const at = seenAt(camera, point);
  pinned.hidden = !at;
  if (at) pinned.style.transform = `translate(${at[0]}px, ${at[1]}px)`;
}

/** A button for each note, which bears its number in the tour. */
export function notePins(
  runtime: SceneRuntime,
  start: CameraPose,
  stops: readonly TourStop[],
  onOpen: (stop: TourStop) => void,
): Overlay & { mark(id: ItemId | undefined): void } {
  const numbers = new Map(stops.map(({ id }, index) => [id, String(index + 1)]));
  const pins = runtime.scene.notes
    .filter(({ at }) => anchorIsShown(runtime, at))
    .map((note) => {
      const stop = noteStop(runtime, note, start);
      const [name, onclick] = [stopName(stop), (): void => onOpen(stop)];
      const face = element('span', {}, numbers.get(note.id) ?? '•');
      return {
        note,
        pin: element(
          'button',
          {
            className: 'pin',
            hidden: true,
            ariaLabel: `Note ${numbers.get(note.id) ?? 'outside the tour'}: ${name}`,
            title: name,
            onclick,
          },
          face,
        ),
      };
    });
  return {
    element: box('overlay', ...pins.map(({ pin }) => pin)),
    follow: (camera) => pins.forEach(({ note, pin }) => pinTo(pin, camera, anchorInWorld(runtime, note.at))),
    mark: (id) => pins.forEach(({ note, pin }) => (pin.ariaExpanded = String(note.id === id))),
  };
}
