import type { Jobs } from '../runtime/jobs.ts';
import { NAVIGATIONS, type Navigation } from '../scene/schema/presentation.ts';
import { box, button, element } from './dom.ts';
import type { Navigator } from './navigator.ts';

const NAMES: Record<Navigation, string> = { orbit: 'Orbit', fly: 'Fly', walk: 'Walk' };

const HINTS: Record<Navigation, Record<'mouse' | 'touch', string>> = {
  orbit: { mouse: 'Drag to turn. Scroll to zoom.', touch: 'Drag to turn. Pinch to zoom.' },
  fly: {
    mouse: 'Drag to look around. Click or use W A S D to fly.',
    touch: 'Drag to look around. Tap or pinch to fly.',
  },
  walk: {
    mouse: 'Drag to look around. Click or use W A S D to walk.',
    touch: 'Drag to look around. Tap to walk there.',
  },
};

export const hintFor = (navigation: Navigation): string =>
  HINTS[navigation][matchMedia('(pointer: coarse)').matches ? 'touch' : 'mouse'];

/** A button for each way to move. */
export function navigationButtons(navigator: Navigator, jobs: Jobs): HTMLElement {
  const offered = NAVIGATIONS.filter((navigation) => navigation !== 'walk' || navigator.canWalk);
  const buttons = offered.map((navigation) => {
    const made = button(navigation, NAMES[navigation], () => {
      made.ariaBusy = 'true';
      void jobs.alertOnFailure(navigator.choose(navigation)).then(() => (made.ariaBusy = null));
    });
    made.append(element('span', {}, NAMES[navigation]));
    return made;
  });
  const mark = (): void =>
    buttons.forEach((each, at) => (each.ariaPressed = String(offered[at] === navigator.navigation)));
  navigator.changes.subscribe(mark);
  mark();
  return Object.assign(box('ways', ...buttons), { role: 'group', ariaLabel: 'Way to move' });
}

export const startButton = (onclick: () => void): HTMLElement => button('start', 'Back to the start', onclick);

/** Returns false where the page may not fill the screen, as on an iPhone. */
export const fullScreenButton = (host: HTMLElement): HTMLElement | false =>
  !!document.fullscreenEnabled &&
  button(
    'expand',
    'Full screen',
    () => void (host.matches(':fullscreen') ? document.exitFullscreen() : host.requestFullscreen()),
  );
