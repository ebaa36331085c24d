import { element } from './dom.ts';

/** Shows pictures one after another, each fading in over the last. They go on canvases, which no content security policy forbids. */
export class Stills {
  readonly #holder: HTMLElement;
  readonly #fetch: (asset: string) => Promise<Blob>;
  readonly #fetched = new Map<string, Promise<Blob>>();
  #wanted: string | undefined;

  constructor(holder: HTMLElement, fetch: (asset: string) => Promise<Blob>) {
    [this.#holder, this.#fetch] = [holder, fetch];
  }

  /** A failure is forgotten, so that the next visit to its stop tries again. */
  fetchAhead(asset: string): Promise<Blob> {
    if (!this.#fetched.has(asset)) {
      this.#fetched.set(asset, this.#fetch(asset));
      this.#fetched.get(asset)!.catch(() => this.#fetched.delete(asset));
    }
    return this.#fetched.get(asset)!;
  }

  async show(asset: string, name: string): Promise<void> {
    this.#wanted = asset;
    const bitmap = await createImageBitmap(await this.fetchAhead(asset));
    if (asset !== this.#wanted) return bitmap.close();
    const { width, height } = bitmap;
    const canvas = element('canvas', { className: 'still', role: 'img', ariaLabel: name, width, height });
    canvas.getContext('2d')!.drawImage(bitmap, 0, 0);
    bitmap.close();
    const earlier = [...this.#holder.children];
    canvas.onanimationend = () => earlier.forEach((each) => each.remove());
    this.#holder.append(canvas);
  }
}
