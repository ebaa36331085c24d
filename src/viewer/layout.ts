import { card, paragraph } from './card.ts';
import { box, button, element } from './dom.ts';

/** The viewer's elements that every scene has, and the places for the rest. `viewer.css` shows them by the host's `state`. */
export class Layout {
  readonly canvas = element('canvas', { className: 'viewport', role: 'img', ariaLabel: 'Viewport', tabIndex: 0 });
  /** It lies over the canvas until the scene can take its place. */
  readonly poster = box('poster', element('slot', { name: 'poster' }));
  readonly overlays = box('overlay');
  readonly notes = box('notes');
  readonly bars = box('bars');
  readonly root: HTMLElement;
  readonly #header = element('header', { className: 'glass' });
  readonly #alerts = box('alerts');
  readonly #hint = element('p', { className: 'hint glass', role: 'status' });
  readonly #percent = element('span');
  readonly #progress = element(
    'div',
    { className: 'progress', role: 'progressbar', ariaLabel: 'Loading the scene' },
    box('line'),
    this.#percent,
  );

  /** `poster` is a picture's address, for a page that puts none into the slot. */
  constructor(poster?: string) {
    if (poster) this.poster.firstElementChild!.append(element('img', { src: poster, alt: '' }));
    const footer = element('footer', {}, this.#alerts, this.#hint, this.notes, this.bars);
    this.root = box('root', this.canvas, this.overlays, this.poster, this.#header, this.#progress, footer);
    this.setProgress(0);
    // The keys that move the camera would turn `:focus-visible` on as well.
    this.root.addEventListener('keyup', ({ key }) => key === 'Tab' && this.root.classList.add('tabbing'));
    this.root.addEventListener('pointerdown', () => this.root.classList.remove('tabbing'), { capture: true });
  }

  readonly dropPoster = (): void => this.root.classList.add('live');

  /** A long description is cut to two lines until its button is pressed. */
  setHeading(title: string, description = '', hosts: readonly string[] = []): void {
    const about = description.trim() !== '' && paragraph(description);
    const more = button('about', 'About this scene', () => {
      more.ariaExpanded = String(this.#header.classList.toggle('open'));
    });
    more.ariaExpanded = 'false';
    this.#header.replaceChildren(
      box('heading', element('h1', { dir: 'auto' }, title), about && more),
      about || '',
      hosts.length > 0 ? element('small', {}, `Loads files from ${hosts.join(', ')}`) : '',
    );
  }

  /** From 0 to 1. Without a share, nothing is on its way. */
  setProgress(share: number | undefined): void {
    const percent = Math.floor(100 * (share ?? 1));
    this.#progress.hidden = share === undefined;
    this.#progress.ariaValueNow = String(percent);
    this.#progress.style.setProperty('--done', `${percent}%`);
    this.#percent.textContent = `Loading ${percent}%`;
  }

  setHint(text = ''): void {
    this.#hint.textContent = text;
  }

  setAlerts(messages: readonly string[], onClose: () => void): void {
    const alert = Object.assign(card('', messages.join('\n'), onClose), { role: 'alert' });
    this.#alerts.replaceChildren(messages.length > 0 ? alert : '');
  }

  /** Says in the middle why there is no picture. */
  explain(title: string, text: string, role: 'alert' | 'status'): void {
    this.root.append(
      element('div', { className: 'notice glass', role }, element('h2', {}, title), element('p', {}, text)),
    );
  }
}
