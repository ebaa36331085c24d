/** Brings the files that a view asks for to the GPU, a few at a time, and evicts those that it can do without. */
import { OutOfMemoryError } from '../../engine/gpu/errors.ts';
import { messageOf } from '../../formats/format-error.ts';
import { delay } from '../delay.ts';
import type { Engine } from '../engine.ts';
import { Changes } from '../watch.ts';
import { fetchSog, type FetchedSog } from './side-files.ts';
import { unpackFile, type StreamedFile } from './streamed-asset.ts';
import { UploadPace } from './upload-pace.ts';

/** What a view needs. */
export interface Demand {
  /** The files to load, the most useful first. */
  readonly queue: readonly StreamedFile[];
  /** These are never evicted. A file of the queue that is not among them is loaded only into spare room. */
  readonly wanted: ReadonlySet<StreamedFile>;
  /** For all files on the GPU together. */
  readonly bytes: number;
}

export const bytesOf = (files: Iterable<StreamedFile>): number => [...files].reduce((sum, { bytes }) => sum + bytes, 0);

export const NO_DEMAND: Demand = { queue: [], wanted: new Set(), bytes: Infinity };

interface Load {
  readonly cancel: AbortController;
  /** From 0 to 1. */
  progress: number;
  /** Whether it counts among the downloads at once. One that is being unpacked, has stalled or waits for a retry does not. */
  isActive: boolean;
}

/** More would share the line, and keep the most useful file waiting. Each has a request for each of its pictures. */
const DOWNLOADS_AT_ONCE = 3;
const MOST_LOADS = 8;
/** After this long without a byte, others go ahead of a download. */
const STALL_MS = 2000;
/** For each attempt: the wait before it, and how long it may go without a byte. */
const ATTEMPTS = [
  [0, 10_000],
  [250, 20_000],
  [1000, 40_000],
];
/** A file that was given up may be asked for again after this long. */
const FORGIVE_MS = 30_000;

export class FileLoader {
  /** Announces each file that has come, gone or been given up. */
  readonly changes = new Changes();
  readonly pace = new UploadPace();
  /** Of all the files that have come. */
  arrivedBytes = 0;
  /** What the latest frame draws from. These go last, and only in the engine's turn. */
  drawn: ReadonlySet<StreamedFile> = new Set();
  readonly #engine: Engine;
  /** The longest unused first. */
  readonly #held = new Set<StreamedFile>();
  readonly #loads = new Map<StreamedFile, Load>();
  /** Files that were loaded only on the way to finer ones. Each comes once for a view, so that the view settles. */
  readonly #stopsMade = new Set<StreamedFile>();
  readonly #failedAtMs = new Map<StreamedFile, number>();
  readonly #onEvict: (file: StreamedFile) => void;
  readonly #onProgress: () => void;
  #demand = NO_DEMAND;

  constructor(engine: Engine, listeners: { onEvict: (file: StreamedFile) => void; onProgress: () => void }) {
    this.#engine = engine;
    this.#onEvict = listeners.onEvict;
    this.#onProgress = listeners.onProgress;
  }

  get heldBytes(): number {
    return bytesOf(this.#held);
  }

  get skipped(): number {
    return this.#failedAtMs.size;
  }

  /** The bytes of these files that are still to be downloaded, and those that have come. */
  progressOf(files: readonly StreamedFile[]): { lacking: number; partial: number } {
    let [lacking, partial] = [0, 0];
    for (const file of files.filter(({ unpacked, failure }) => !unpacked && !failure)) {
      const progress = this.#loads.get(file)?.progress ?? 0;
      partial += progress * file.downloadBytes;
      lacking += (1 - progress) * file.downloadBytes;
    }
    return { lacking, partial };
  }

  /** Call it in the engine's turn, before choosing what to draw. It evicts until the wanted files have room. */
  ask(demand: Demand): void {
    this.#demand = demand;
    for (const file of [...this.drawn, ...demand.wanted]) if (this.#held.delete(file)) this.#held.add(file);
    const asked = new Set(demand.queue);
    // A download that nobody waits behind may as well finish: the view often comes back to it.
    const isCrowded = demand.queue.some((file) => !this.#loads.has(file));
    for (const [file, { cancel }] of this.#loads)
      if (!asked.has(file) && (isCrowded || demand === NO_DEMAND)) cancel.abort();
    const coming = new Set([
      ...this.#loads.keys(),
      ...demand.queue.slice(0, MOST_LOADS).filter((file) => demand.wanted.has(file)),
    ]);
    let excess = [...coming].reduce((sum, { bytes }) => sum + bytes, this.heldBytes - demand.bytes);
    for (const file of [...this.#spare(), ...this.drawn]) {
      if (excess <= 0) break;
      if (demand.wanted.has(file) || !file.unpacked) continue;
      excess -= file.bytes;
      this.#evict(file);
    }
    this.#pump();
  }

  /** For a new view. It lets files that were given up be asked for again. */
  forgive(afterMs = FORGIVE_MS): void {
    this.#stopsMade.clear();
    for (const [file, atMs] of this.#failedAtMs) {
      if (performance.now() - atMs < afterMs) continue;
      file.failure = undefined;
      this.#failedAtMs.delete(file);
    }
  }

  /** Evicts one file that is neither drawn nor wanted, and returns whether there was one. */
  evictOne(): boolean {
    const [file] = this.#spare();
    if (file) this.#evict(file);
    return file !== undefined;
  }

  /** Forgets the files that `isGone` picks. Call it in the engine's turn. */
  drop(isGone: (file: StreamedFile) => boolean): void {
    this.#demand = { ...this.#demand, queue: this.#demand.queue.filter((file) => !isGone(file)) };
    for (const [file, { cancel }] of this.#loads) if (isGone(file)) cancel.abort();
    for (const file of this.#held) if (isGone(file)) this.#evict(file);
    for (const file of this.#failedAtMs.keys()) if (isGone(file)) this.#failedAtMs.delete(file);
  }

  stop(): void {
    this.ask(NO_DEMAND);
  }

  #spare(): StreamedFile[] {
    return [...this.#held].filter((file) => !this.drawn.has(file) && !this.#demand.wanted.has(file));
  }

  #evict(file: StreamedFile): void {
    this.#onEvict(file);
    file.unpacked!.release();
    file.unpacked = undefined;
    this.#held.delete(file);
  }

  /** Evicts spare files for this one, and returns whether it may be loaded. */
  #makeRoom(file: StreamedFile): boolean {
    const { queue, bytes, wanted } = this.#demand;
    const isStop = !wanted.has(file);
    // A stop on the way leaves room for all that is wanted, and takes none from a file that has just come.
    const reserved = isStop ? queue.filter((other) => wanted.has(other) && !other.unpacked) : [];
    let excess = this.heldBytes + bytesOf(new Set([file, ...this.#loads.keys(), ...reserved])) - bytes;
    if (excess <= 0) return true;
    const asked = new Set(isStop ? queue : []);
    const spare = this.#spare().filter((other) => !asked.has(other));
    if (isStop && excess > bytesOf(spare)) return false;
    for (const other of spare) {
      if (excess <= 0) break;
      excess -= other.bytes;
      this.#evict(other);
    }
    // A wanted file waits for the frame that follows another's arrival, which makes room.
    return excess <= 0 || this.#loads.size === 0;
  }

  #pump(): void {
    const { queue, wanted } = this.#demand;
    let hasRoomForStops = true;
    for (const file of queue) {
      const loads = [...this.#loads.values()];
      if (loads.length >= MOST_LOADS || loads.filter(({ isActive }) => isActive).length >= DOWNLOADS_AT_ONCE) return;
      if (file.unpacked || file.failure || this.#loads.has(file)) continue;
      const isStop = !wanted.has(file);
      if (isStop && (!hasRoomForStops || this.#stopsMade.has(file))) continue;
      if (!this.#makeRoom(file)) {
        hasRoomForStops &&= !isStop;
        continue;
      }
      if (isStop) this.#stopsMade.add(file);
      const load = { cancel: new AbortController(), progress: 0, isActive: true };
      this.#loads.set(file, load);
      void this.#engine.runtime.jobs.track(
        this.#load(file, load).finally(() => {
          this.#loads.delete(file);
          this.changes.announce();
          this.#pump();
        }),
      );
    }
  }

  async #load(file: StreamedFile, load: Load): Promise<void> {
    const { signal } = load.cancel;
    const engine = this.#engine;
    let failure: unknown;
    for (const [waitMs, patienceMs] of ATTEMPTS) {
      if (waitMs > 0) await delay(waitMs);
      try {
        const sog = await this.#download(file, load, patienceMs);
        const unpacked = await engine.unlessLost(unpackFile(engine.gpu, file, sog, this.pace.inTime));
        if (!unpacked || signal.aborted) return unpacked?.release();
        [file.unpacked, file.bytes] = [unpacked, unpacked.bytes];
        this.#held.add(file);
        this.arrivedBytes += file.downloadBytes;
        return;
      } catch (error) {
        if (signal.aborted) return;
        failure = error;
        if ((error as Error).cause instanceof OutOfMemoryError) while (this.evictOne());
      }
    }
    file.failure = new Error(messageOf(failure), { cause: failure });
    this.#failedAtMs.set(file, performance.now());
    // One warning stands for all that fail while it could still be true, such as when the line is down.
    if (this.#failedAtMs.size === 1)
      engine.runtime.jobs.alert(
        `${file.failure.message.replace(/\.$/, '')}. That part is shown at another level of detail, or left out.`,
        'warning',
      );
  }

  async #download(file: StreamedFile, load: Load, patienceMs: number): Promise<FetchedSog> {
    const attempt = new AbortController();
    const signal = AbortSignal.any([load.cancel.signal, attempt.signal]);
    signal.throwIfAborted();
    const stepAside = (): void => {
      load.isActive = false;
      this.#pump();
    };
    const giveUp = (): void =>
      attempt.abort(new Error(`${file.path}: nothing of it came for ${patienceMs / 1000} seconds`));
    let timers: ReturnType<typeof setTimeout>[] = [];
    const onProgress = (fraction: number): void => {
      if (signal.aborted) return;
      load.progress = fraction;
      timers.forEach(clearTimeout);
      timers = [setTimeout(stepAside, STALL_MS), setTimeout(giveUp, patienceMs)];
      this.#onProgress();
    };
    onProgress(0);
    try {
      // A resolver need not heed its signal.
      const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      const content = this.#engine.runtime.files.content(file.asset.id);
      return await Promise.race([stopped, fetchSog(content, file.path, { signal, onProgress })]);
    } finally {
      timers.forEach(clearTimeout);
      attempt.abort();
      stepAside();
    }
  }
}
