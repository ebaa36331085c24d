import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import type { DeriveGround } from './present-scene.ts';
import type { ViewerState } from './state.ts';
import styles from './viewer.css?inline';
import { Visit } from './visit.ts';

/**
 * `<tessera-viewer src="scene.json">` shows a scene to a visitor. Its attribute `state` tells how far that has got, and
 * it fires `statechange` whenever that changes.
 */
export class TesseraViewer extends HTMLElement {
  static readonly observedAttributes = ['src'];

  /** Files that need no download, by their SHA-256. Set it before `src`, or along with it. */
  declare blobs: ReadonlyMap<string, Blob> | undefined;
  /** @internal For Tessera's own pages, which can fetch the code that derives a collision surface. */
  declare deriveGround: DeriveGround | undefined;
  /** The scene's title, once its document has been read. */
  sceneTitle = '';
  #visit: Visit | undefined;
  #shownSrc: string | undefined;

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    this.attachShadow({ mode: 'open' }).adoptedStyleSheets = [sheet];
    // A page may have set it before this script arrived, and that value then hides the accessor.
    if (Object.hasOwn(this, 'src')) {
      const { src } = this;
      Reflect.deleteProperty(this, 'src');
      this.src = src;
    }
  }

  /** A link that Share made, or the address of a published scene's JSON. */
  get src(): string {
    return this.getAttribute('src') ?? '';
  }

  set src(address: string) {
    this.setAttribute('src', address);
  }

  get state(): ViewerState {
    return (this.getAttribute('state') ?? 'loading') as ViewerState;
  }

  /** @internal */
  get runtime(): SceneRuntime | undefined {
    return this.#visit?.runtime;
  }

  connectedCallback(): void {
    this.#followSoon();
  }

  disconnectedCallback(): void {
    this.#followSoon();
  }

  attributeChangedCallback(): void {
    this.#followSoon();
  }

  /** Waiting a moment lets a page set several properties, or move the element, without loading the scene twice. */
  #followSoon(): void {
    queueMicrotask(() => {
      const src = (this.isConnected && this.src) || undefined;
      if (src === this.#shownSrc) return;
      this.#shownSrc = src;
      this.#visit?.end();
      this.#visit = undefined;
      this.shadowRoot!.replaceChildren();
      if (!src) return this.removeAttribute('state');
      const onState = (state: ViewerState): void => {
        this.setAttribute('state', state);
        this.dispatchEvent(new Event('statechange'));
      };
      const onTitle = (title: string): void => {
        this.sceneTitle = title;
        this.dispatchEvent(new Event('titlechange'));
      };
      const { blobs, deriveGround } = this;
      const poster = this.getAttribute('poster') ?? undefined;
      this.#visit = new Visit(this, { src, poster, blobs, deriveGround, onState, onTitle });
      this.shadowRoot!.append(this.#visit.layout.root);
      onState('loading');
    });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'tessera-viewer': TesseraViewer;
  }
}
