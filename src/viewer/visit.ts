import { resized } from '../geometry/cameras/camera.ts';
import { messageOf } from '../formats/format-error.ts';
import { showDocument } from '../runtime/open-document.ts';
import { sceneSeconds } from '../runtime/clips.ts';
import { SceneRuntime } from '../runtime/scene-runtime.ts';
import type { RuntimeState } from '../runtime/state.ts';
import type { CameraPose, SceneDocument } from '../scene/document.ts';
import { backgroundOf, presented, startOf, stopName, titleOf, tourOf } from '../scene/presentation.ts';
import { withoutHidden } from '../scene/without-hidden.ts';
import { verified } from '../storage/resolve.ts';
import { showOn } from './canvas.ts';
import { box, button, element } from './dom.ts';
import { leaveScrollingToPage } from './engagement.ts';
import { Layout } from './layout.ts';
import { Navigator } from './navigator.ts';
import { Pilot } from './pilot.ts';
import { notePins, type Overlay } from './pins.ts';
import { readSource, type Source } from './read-source.ts';
import { Stills } from './stills.ts';
import { fullScreenButton, hintFor, navigationButtons } from './toolbar.ts';
import { Tour } from './tour.ts';

export type ViewerState = 'loading' | 'coarse' | 'sharp' | 'stills' | 'failed';

export interface VisitOptions {
  readonly src: string;
  /** The address of a picture to show at once. */
  readonly poster?: string;
  readonly blobs?: ReadonlyMap<string, Blob>;
  /** Makes the collision surface of a scene that was shared without being published. */
  readonly deriveGround?: (start: CameraPose) => Promise<Blob | undefined>;
  readonly onState: (state: ViewerState) => void;
  readonly onTitle: (title: string) => void;
}

/** The poster is sharper than the first frames, so it stays for this long over a scene that nobody has moved yet. */
const POSTER_STAYS_MS = 1500;

const START = 'Back to the start';

/** One scene in one element, from its address to its last frame. */
export class Visit {
  readonly runtime = new SceneRuntime();
  readonly layout = new Layout();
  readonly #host: HTMLElement;
  readonly #options: VisitOptions;
  readonly #ending = new AbortController();
  #state: ViewerState = 'loading';

  constructor(host: HTMLElement, options: VisitOptions) {
    [this.#host, this.#options] = [host, options];
    const { session, jobs } = this.runtime;
    if (options.poster) this.layout.poster.firstElementChild!.append(element('img', { src: options.poster, alt: '' }));
    session.setState(({ bvhView }) => ({ bvhView: { ...bvhView, lazy: true } }));
    session.subscribe((now, before) => this.#follow(now, before));
    jobs.track(this.#open()).catch((error: unknown) => this.#fail(messageOf(error)));
  }

  end(): void {
    this.#ending.abort();
    for (const job of this.runtime.session.getState().jobs) job.cancel();
    this.runtime.release().catch(() => undefined);
  }

  get #isLive(): boolean {
    return !['stills', 'failed'].includes(this.#state) && !this.#ending.signal.aborted;
  }

  #setState(state: ViewerState): void {
    if (state === this.#state || this.#ending.signal.aborted) return;
    if (this.#state === 'loading' && state === 'coarse') setTimeout(this.#dropPoster, POSTER_STAYS_MS);
    if (this.#state === 'loading' && state === 'sharp') this.#setState('coarse');
    if (state === 'sharp') this.#dropPoster();
    this.#options.onState((this.#state = state));
    if (!this.#isLive) this.layout.setProgress(undefined);
  }

  readonly #dropPoster = (): void => this.layout.root.classList.add('live');

  #fail(reason: string): void {
    if (!this.#isLive) return;
    this.#setState('failed');
    this.layout.explain('This scene cannot be shown', reason, 'alert');
  }

  #follow({ detail, alerts, gpu }: RuntimeState, before: RuntimeState): void {
    const { runtime, layout } = this;
    if (alerts !== before.alerts)
      layout.setAlerts(
        alerts.map(({ message }) => message),
        () => runtime.jobs.dismissAlerts(() => true),
      );
    if (!this.#isLive) return;
    if (gpu.state === 'unsupported' && before.gpu.state === 'recovering') return this.#fail(gpu.message);
    if (detail === before.detail) return;
    layout.setProgress(detail.state === 'sharp' ? undefined : detail.progress);
    if (detail.state !== 'loading') this.#setState(detail.state);
  }

  async #open(): Promise<void> {
    const [{ runtime, layout }, { src, blobs, poster }, { signal }] = [this, this.#options, this.#ending];
    const starting = runtime.start().catch(() => undefined);
    const source = await readSource(src, blobs, signal);
    signal.throwIfAborted();
    const { published, ...whole } = source.document;
    const document = withoutHidden(presented(whole));
    const background = backgroundOf(document);
    layout.root.style.background = `rgb(${background.map((part) => 255 * part).join()})`;
    layout.root.classList.toggle('light', background[0] + 4 * background[1] + background[2] > 3.6);
    layout.setHeading(titleOf(document), document.presentation?.description, source.hosts);
    this.#options.onTitle(titleOf(document));

    const stills = new Stills(layout.poster, (asset) => this.#fileOf(source, asset));
    const hasPoster = poster !== undefined || this.#host.querySelector('[slot=poster]') !== null;
    // The scene does not need its poster.
    if (published?.poster && !hasPoster) stills.show(published.poster.asset, titleOf(document)).catch(() => undefined);

    const engine = await starting;
    if (!engine) return this.#showStills(document, source, stills);
    if (Object.values(document.assets).some(({ options }) => options?.streamed))
      engine.frames.renderer.compileForSplats().catch(() => undefined);
    runtime.session.setState({ background });
    await showDocument(runtime, { ...document, camera: startOf(document) }, source.resolver);
    signal.throwIfAborted();
    const { missing, alerts } = runtime.session.getState();
    if (runtime.scene.nodes.every(({ asset }) => Object.hasOwn(missing, asset))) {
      runtime.jobs.dismissAlerts(() => true);
      throw new Error(alerts[0]?.message ?? 'It has no objects.');
    }
    await this.#showScene(document, source);
  }

  #fileOf({ document, resolver }: Source, asset: string): Promise<Blob> {
    const manifest = document.assets[asset];
    const file = { manifest, path: manifest.entry, sha256: manifest.files[manifest.entry] };
    return verified(resolver, this.runtime.files)(file, { signal: this.#ending.signal, onProgress() {} });
  }

  #showStills(document: SceneDocument, source: Source, stills: Stills): void {
    const [{ layout, runtime }, { poster, stills: pictures = [] }] = [this, source.document.published ?? {}];
    const assets = new Map(pictures.map(({ stop, asset }) => [stop, asset]));
    const stops = tourOf({ scene: document }, startOf(document));
    const show = (asset = poster?.asset, name = titleOf(document)): void =>
      void (asset && runtime.jobs.alertOnFailure(stills.show(asset, name)));
    const tour = new Tour(
      stops,
      (stop) => {
        if (!stop) return;
        layout.setHint();
        show(assets.get(stop.id), stopName(stop));
        const next = assets.get(stops[stops.indexOf(stop) + 1]?.id);
        if (next) stills.fetchAhead(next).catch(() => undefined);
      },
      this.#ending.signal,
    );
    const restart = button('start', START, () => {
      tour.reset();
      show();
    });
    layout.notes.append(tour.note);
    layout.bars.append(tour.bar ?? '', box('tools glass', tour.bar && restart, fullScreenButton(this.#host)));
    this.#setState('stills');
    const { gpu } = runtime.session.getState();
    const lack =
      gpu.state === 'unsupported' && gpu.reason === 'insecure-address'
        ? 'an address that begins with https'
        : 'a browser with WebGPU, such as a current Chrome, Edge or Safari';
    if (poster) layout.setHint(`These are still pictures. Moving around needs ${lack}.`);
    else layout.explain('This scene cannot be drawn here', `It needs ${lack}.`, 'status');
  }

  async #showScene(document: SceneDocument, source: Source): Promise<void> {
    const [{ runtime, layout }, { signal }, { deriveGround }] = [this, this.#ending, this.#options];
    const [{ canvas, root }, { published }, presentation = {}] = [layout, source.document, document.presentation];
    const start = startOf(document);
    const overlays: Overlay[] = [];
    const lay = (overlay: Overlay): void => {
      overlays.push(overlay);
      layout.overlays.prepend(overlay.element);
      runtime.screen.present();
    };
    showOn(
      canvas,
      runtime,
      ({ camera }) => {
        const inCssPx = resized(camera, canvas.clientWidth, canvas.clientHeight);
        for (const overlay of overlays) overlay.follow(inCssPx);
      },
      signal,
    );
    leaveScrollingToPage(this.#host, root, canvas, signal);

    const pilot = new Pilot(runtime, start, signal);
    const { collision } = published ?? {};
    const ground = collision
      ? () => this.#fileOf(source, collision.asset)
      : !published && deriveGround
        ? () => deriveGround(start)
        : undefined;
    const navigator = new Navigator(
      { runtime, pilot, canvas, limits: presentation.limits ?? {}, start },
      root,
      ground,
      signal,
    );
    const stops = tourOf(runtime, start);
    const pins = notePins(runtime, start, stops, (stop) => tour.open(stop));
    const onAction = (): void => {
      this.#dropPoster();
      layout.setHint();
    };
    const tour: Tour = new Tour(
      stops,
      (stop) => {
        pins.mark(stop?.id);
        if (stop) pilot.showView(stop.camera);
        onAction();
      },
      signal,
    );
    navigator.inputs.subscribe(() => {
      tour.pause();
      onAction();
    });
    navigator.changes.subscribe(() => layout.setHint(hintFor(navigator.navigation)));
    const restart = button('start', START, () => {
      tour.reset();
      pilot.showView(start);
    });
    root.addEventListener('keydown', ({ key }) => key === 'Escape' && tour.close(), { signal });
    navigator.taps.subscribe(() => tour.close());
    // A pin that drifts under the pointer must not end a zoom.
    layout.overlays.onwheel = (event) => canvas.dispatchEvent(new WheelEvent('wheel', event));
    lay(pins);
    layout.notes.append(tour.note);
    layout.bars.append(
      tour.bar ?? '',
      box('tools glass', navigationButtons(navigator, runtime.jobs), restart, fullScreenButton(this.#host)),
    );

    const { navigation = 'orbit' } = presentation;
    void runtime.jobs.alertOnFailure(
      navigator.choose(navigation === 'walk' && !navigator.canWalk ? 'fly' : navigation, true),
    );
    if (document.measurements.length > 0) lay((await import('./measurements.ts')).measurementOverlay(runtime));
    if (presentation.animation !== false && sceneSeconds(runtime.scene, runtime.session.getState()) > 0)
      layout.bars.prepend((await import('./animation-bar.ts')).animationBar(runtime, signal));
  }
}
