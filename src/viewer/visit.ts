import { messageOf } from '../formats/format-error.ts';
import { showDocument } from '../runtime/open-document.ts';
import { SceneRuntime } from '../runtime/scene-runtime.ts';
import type { RuntimeState } from '../runtime/state.ts';
import type { SceneDocument } from '../scene/document.ts';
import { backgroundOf, presented, startOf, titleOf } from '../scene/presentation.ts';
import { withoutHidden } from '../scene/without-hidden.ts';
import { verified } from '../storage/resolve.ts';
import { Layout } from './layout.ts';
import { presentScene, type DeriveGround } from './present-scene.ts';
import { presentStills } from './present-stills.ts';
import { readSource, type Source } from './read-source.ts';
import type { ViewerState } from './state.ts';
import { Stills } from './stills.ts';

export interface VisitOptions {
  readonly src: string;
  /** The address of a picture to show at once. */
  readonly poster?: string;
  readonly blobs?: ReadonlyMap<string, Blob>;
  readonly deriveGround?: DeriveGround;
  readonly onState: (state: ViewerState) => void;
  readonly onTitle: (title: string) => void;
}

/** The poster is sharper than the first frames, so it stays for this long over a scene that nobody has moved yet. */
const POSTER_STAYS_MS = 1500;

/** One scene in one element, from its address to its last frame. */
export class Visit {
  readonly runtime = new SceneRuntime();
  readonly layout: Layout;
  readonly #host: HTMLElement;
  readonly #options: VisitOptions;
  readonly #ending = new AbortController();
  #state: ViewerState = 'loading';

  constructor(host: HTMLElement, options: VisitOptions) {
    [this.#host, this.#options] = [host, options];
    const { session, jobs } = this.runtime;
    this.layout = new Layout(options.poster);
    session.setState(({ bvhView }) => ({ bvhView: { ...bvhView, lazy: true } }));
    session.subscribe((now, before) => this.#follow(now, before));
    jobs.track(this.#open()).catch((error: unknown) => this.#fail(messageOf(error)));
  }

  end(): void {
    this.#ending.abort();
    this.#cancelJobs();
    this.runtime.release().catch(() => undefined);
  }

  get #isLive(): boolean {
    return !['stills', 'failed'].includes(this.#state) && !this.#ending.signal.aborted;
  }

  #setState(state: ViewerState): void {
    if (state === this.#state || this.#ending.signal.aborted) return;
    if (this.#state === 'loading' && state === 'coarse') setTimeout(this.layout.dropPoster, POSTER_STAYS_MS);
    if (this.#state === 'loading' && state === 'sharp') this.#setState('coarse');
    if (state === 'sharp') this.layout.dropPoster();
    this.#options.onState((this.#state = state));
    if (!this.#isLive) this.layout.setProgress(undefined);
  }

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

  #cancelJobs(): void {
    for (const job of this.runtime.session.getState().jobs) job.cancel();
  }

  async #open(): Promise<void> {
    const [{ runtime, layout }, { src, blobs, poster, deriveGround }, { signal }] = [this, this.#options, this.#ending];
    const starting = runtime.start().catch(() => undefined);
    const source = await readSource(src, blobs, signal);
    signal.throwIfAborted();
    const { published, ...whole } = source.document;
    const document = withoutHidden(presented(whole));
    const [title, background] = [titleOf(document), backgroundOf(document)];
    layout.root.style.background = `rgb(${background.map((part) => 255 * part).join()})`;
    layout.setHeading(title, document.presentation?.description, source.hosts);
    this.#options.onTitle(title);

    const fileOf = (asset: string): Promise<Blob> => this.#fileOf(source, asset);
    const presenting = { host: this.#host, layout, runtime, document, published, fileOf, signal };
    const stills = new Stills(layout.poster, fileOf);
    const hasPoster = poster !== undefined || this.#host.querySelector('[slot=poster]') !== null;
    // The scene does not need its poster.
    if (published?.poster && !hasPoster) stills.show(published.poster.asset, title).catch(() => undefined);

    // The files are on their way while the GPU starts, unless it is known by now that there is none.
    const showing = runtime.session.getState().gpu.state !== 'unsupported' && this.#load(document, source);
    if (showing) showing.catch(() => undefined);
    if (!(await starting)) {
      this.#cancelJobs();
      presentStills(presenting, stills);
      return this.#setState('stills');
    }
    await showing;
    signal.throwIfAborted();
    presentScene(presenting, deriveGround);
  }

  /** It fails if there is nothing at all to show. A missing object among others is only an alert. */
  async #load(document: SceneDocument, { resolver }: Source): Promise<void> {
    const { runtime } = this;
    runtime.session.setState({ background: backgroundOf(document) });
    runtime.models.expect(document.nodes.map(({ asset }) => document.assets[asset]));
    await showDocument(runtime, { ...document, camera: startOf(document) }, resolver);
    const { missing, alerts } = runtime.session.getState();
    if (!runtime.scene.nodes.every(({ asset }) => Object.hasOwn(missing, asset))) return;
    runtime.jobs.dismissAlerts(() => true);
    throw new Error(alerts[0]?.message ?? 'It has no objects.');
  }

  #fileOf({ document, resolver }: Source, asset: string): Promise<Blob> {
    const manifest = document.assets[asset];
    const file = { manifest, path: manifest.entry, sha256: manifest.files[manifest.entry] };
    return verified(resolver, this.runtime.files)(file, { signal: this.#ending.signal, onProgress() {} });
  }
}
