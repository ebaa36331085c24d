import { resized } from '../geometry/cameras/camera.ts';
import { sceneSeconds } from '../runtime/clips.ts';
import type { ShownFrame } from '../runtime/frames/screen.ts';
import type { CameraPose } from '../scene/document.ts';
import { startOf, tourOf, type TourStop } from '../scene/presentation.ts';
import { showOn } from './canvas.ts';
import { box } from './dom.ts';
import { leaveScrollingToPage } from './engagement.ts';
import { Navigator, type GroundSource } from './navigator.ts';
import { Pilot } from './pilot.ts';
import { notePins, type Overlay } from './pins.ts';
import type { Presenting } from './presenting.ts';
import { fullScreenButton, hintFor, navigationButtons, startButton } from './toolbar.ts';
import { Tour } from './tour.ts';

/** Makes the collision surface of a scene that was shared without being published. */
export type DeriveGround = (start: CameraPose) => Promise<Blob | undefined>;

/** Starts the frames. Returns the function that lays an overlay on them, under those that are there. */
function startFrames({ layout, runtime, signal }: Presenting): (overlay: Overlay) => void {
  const [overlays, { canvas }] = [[] as Overlay[], layout];
  const follow = ({ camera }: ShownFrame): void => {
    const inCssPx = resized(camera, canvas.clientWidth, canvas.clientHeight);
    for (const overlay of overlays) overlay.follow(inCssPx);
  };
  showOn(canvas, runtime, follow, signal);
  // A pin that drifts under the pointer must not end a zoom.
  layout.overlays.onwheel = (event) => canvas.dispatchEvent(new WheelEvent('wheel', event));
  return (overlay) => {
    overlays.push(overlay);
    layout.overlays.prepend(overlay.element);
    runtime.screen.present();
  };
}

function groundOf({ published, document, fileOf }: Presenting, derive?: DeriveGround): GroundSource | undefined {
  const { collision } = published ?? {};
  if (collision) return () => fileOf(collision.asset);
  // A scene that was drawn for its poster has also been searched for ground, and has none.
  return derive && !published?.poster ? () => derive(startOf(document)) : undefined;
}

/** A model's first stage may lack its clips, so this waits for them. */
function offerAnimation({ layout, runtime, signal }: Presenting): void {
  const offerIfAny = (): void => {
    if (sceneSeconds(runtime.scene, runtime.session.getState()) === 0) return;
    unsubscribe();
    const adding = import('./animation-bar.ts').then(({ animationBar }) =>
      layout.bars.prepend(animationBar(runtime, signal)),
    );
    void runtime.jobs.alertOnFailure(adding);
  };
  const unsubscribe = runtime.session.subscribe(({ assets }, before) => assets !== before.assets && offerIfAny());
  offerIfAny();
}

/** Puts the runtime's scene on the canvas, and gives the visitor its controls, its tour and what is pinned to it. */
export function presentScene(presenting: Presenting, deriveGround?: DeriveGround): void {
  const { host, layout, runtime, document, signal } = presenting;
  const [{ canvas, root }, { jobs }, start] = [layout, runtime, startOf(document)];
  const { limits = {}, navigation = 'orbit', animation } = document.presentation ?? {};
  const lay = startFrames(presenting);
  leaveScrollingToPage(host, root, canvas, signal);

  const pilot = new Pilot(runtime, start, signal);
  const navigator = new Navigator(
    { runtime, pilot, canvas, limits, start },
    root,
    groundOf(presenting, deriveGround),
    signal,
  );
  const stops = tourOf(runtime, start);
  const pins = notePins(runtime, start, stops, (stop) => tour.open(stop));
  const onMove = (): void => {
    layout.dropPoster();
    layout.setHint();
  };
  const goTo = (view: CameraPose): void => {
    onMove();
    pilot.showView(view);
  };
  const onStop = (stop: TourStop | undefined): void => {
    pins.mark(stop?.id);
    if (stop) goTo(stop.camera);
  };
  const tour = new Tour(stops, onStop, signal);
  const restart = startButton(() => {
    tour.reset();
    goTo(start);
  });
  navigator.inputs.subscribe(() => {
    tour.pause();
    onMove();
  });
  navigator.taps.subscribe(() => tour.close());
  navigator.changes.subscribe(() => {
    tour.close();
    layout.setHint(hintFor(navigator.navigation));
  });
  root.addEventListener('keydown', ({ key }) => key === 'Escape' && tour.close(), { signal });
  lay(pins);
  layout.notes.append(tour.note);
  layout.bars.append(
    tour.bar ?? '',
    box('tools glass', navigationButtons(navigator, jobs), restart, fullScreenButton(host)),
  );

  void jobs.alertOnFailure(navigator.choose(navigation === 'walk' && !navigator.canWalk ? 'fly' : navigation, true));
  if (document.measurements.length > 0)
    void jobs.alertOnFailure(
      import('./measurements.ts').then(({ measurementOverlay }) => lay(measurementOverlay(runtime))),
    );
  if (animation !== false) offerAnimation(presenting);
}
