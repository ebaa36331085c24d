import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import type { SceneDocument } from '../scene/document.ts';
import type { Published } from '../scene/schema/published.ts';
import type { Layout } from './layout.ts';

/** What the live scene and the stills are both shown from. */
export interface Presenting {
  readonly host: HTMLElement;
  readonly layout: Layout;
  readonly runtime: SceneRuntime;
  /** Only what a visitor sees of it. */
  readonly document: SceneDocument;
  readonly published: Published | undefined;
  /** Fetches and checks the one file of a published asset. */
  readonly fileOf: (asset: string) => Promise<Blob>;
  readonly signal: AbortSignal;
}
