import { stopName, type TourStop } from '../scene/presentation.ts';
import { card } from './card.ts';
import { box, button, element, label } from './dom.ts';

/** How long Play stays at a stop, with the glide to it: this, and the time to read its text. */
const STAY_MS = 4000;
const READING_MS_PER_CHARACTER = 50;
const MAX_STAY_MS = 20_000;

/** The tour's bar with Previous, Play and Next, and the card of the note that is open. */
export class Tour {
  /** Absent without stops. */
  readonly bar: HTMLElement | undefined;
  readonly note = element('div', { className: 'note', ariaLive: 'polite' });
  readonly #stops: readonly TourStop[];
  readonly #onShow: (stop: TourStop | undefined) => void;
  readonly #name = element('span', { className: 'name', dir: 'auto' });
  readonly #count = element('span', { className: 'count' });
  readonly #play = button('play', 'Play', () => (this.#timer === undefined ? this.#playOn() : this.pause()));
  readonly #list: HTMLSelectElement;
  /** Of the stop that was visited last, or -1. */
  #index = -1;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `onShow` is told of each stop that is opened, and of none when it is closed. */
  constructor(stops: readonly TourStop[], onShow: (stop: TourStop | undefined) => void, signal: AbortSignal) {
    [this.#stops, this.#onShow] = [stops, onShow];
    const options = stops.map((stop, index) => element('option', {}, `${index + 1}. ${stopName(stop)}`));
    this.#list = element(
      'select',
      { ariaLabel: 'Stop', onchange: () => this.open(stops[this.#list.selectedIndex]) },
      ...options,
    );
    const previous = (): void => this.open(stops.at(Math.max(this.#index, 0) - 1)!);
    const next = (): void => this.open(this.#next);
    const bar = box(
      'tour glass',
      button('previous', 'Previous', previous),
      box('stop', this.#name, this.#count, this.#list),
      button('next', 'Next', next),
      this.#play,
    );
    this.bar = stops.length > 0 ? Object.assign(bar, { role: 'group', ariaLabel: 'Tour' }) : undefined;
    this.#describe();
    signal.addEventListener('abort', () => this.pause());
  }

  /** It may be a note that is not part of the tour. */
  open(stop: TourStop): void {
    this.pause();
    this.#show(stop);
  }

  pause(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    label(this.#play, 'play', 'Play');
  }

  /** Back to before the first stop. */
  reset(): void {
    this.#index = -1;
    this.#describe();
    this.close();
  }

  close(): void {
    this.pause();
    this.note.replaceChildren();
    this.#onShow(undefined);
  }

  get #next(): TourStop {
    return this.#stops[(this.#index + 1) % this.#stops.length];
  }

  #playOn(): void {
    const stop = this.#next;
    this.#show(stop);
    label(this.#play, 'pause', 'Pause');
    this.#timer = setTimeout(
      () => this.#playOn(),
      Math.min(MAX_STAY_MS, STAY_MS + READING_MS_PER_CHARACTER * stop.text.length),
    );
  }

  #show(stop: TourStop): void {
    const index = this.#stops.findIndex(({ id }) => id === stop.id);
    if (index >= 0) this.#index = index;
    this.#describe();
    const hasCard = stop.text.trim() !== '' || index < 0;
    this.note.replaceChildren(
      hasCard
        ? Object.assign(
            card(stop.title, stop.text, () => this.close()),
            { role: 'note' },
          )
        : '',
    );
    this.#onShow(stop);
  }

  #describe(): void {
    const [stop, { length }] = [this.#stops[this.#index], this.#stops];
    this.#list.selectedIndex = this.#index;
    this.#name.textContent = stop ? stopName(stop) : 'Take the tour';
    this.#count.textContent = stop ? `${this.#index + 1} of ${length}` : `${length} ${length === 1 ? 'stop' : 'stops'}`;
  }
}
