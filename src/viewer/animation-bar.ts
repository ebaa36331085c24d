/** It is fetched only for a scene that has animation. */
import { pause, setTime, timelineSeconds, togglePlaying } from '../runtime/playback.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import { box, button, element, label } from './dom.ts';

/** A button and a slider. The animation waits at the moment that its author left it at. */
export function animationBar(runtime: SceneRuntime, signal: AbortSignal): HTMLElement {
  const toggle = button('play', 'Play the animation', () => togglePlaying(runtime));
  const slider = element('input', {
    type: 'range',
    ariaLabel: 'Time',
    max: String(timelineSeconds(runtime)),
    step: 'any',
    valueAsNumber: runtime.session.getState().timeline?.seconds ?? 0,
    oninput: () => setTime(runtime, slider.valueAsNumber),
  });
  const unsubscribe = runtime.session.subscribe(({ timeline, playing }, before) => {
    if (timeline !== before.timeline) slider.valueAsNumber = timeline?.seconds ?? 0;
    if (playing !== before.playing)
      label(toggle, playing ? 'pause' : 'play', `${playing ? 'Pause' : 'Play'} the animation`);
  });
  signal.addEventListener('abort', () => {
    unsubscribe();
    pause(runtime);
  });
  return box('animation glass', toggle, slider);
}
