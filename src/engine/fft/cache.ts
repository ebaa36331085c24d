import { hashSource } from '../gpu/source-hash.ts';
import type { TuningStore } from '../gpu/tuner.ts';
import { generatePass, type PassSource } from './pass-source.ts';
import type { FftPass } from './pass.ts';

const GENERATOR_FILES = import.meta.glob<string>(
  ['./{butterflies,complex-code,double-code,element-source,factors,pass,pass-source,plan,twiddles,workgroup-shape}.ts'],
  { query: '?raw', import: 'default', eager: true },
);

/** Any change to the generator makes every entry stale, with no version number to forget. */
const GENERATOR_HASH = hashSource(Object.values(GENERATOR_FILES).join(''));

const FORMAT_VERSION = 1;
/** The oldest make way. */
const MAX_ENTRIES = 1024;

/** Entries are not trusted until their checksum is. */
function parseEntries(text: string): Readonly<Record<string, unknown>>[] {
  const [header, ...lines] = text.split('\n').map((line): Record<string, unknown> => {
    try {
      return { ...(JSON.parse(line) as object) };
    } catch {
      return {};
    }
  });
  return header.version === FORMAT_VERSION ? lines : [header, ...lines].map(() => ({}));
}

/**
 * The generated source of kernels and the tuner's choices, for one adapter. Browsers do not give out compiled pipelines,
 * but they cache them by source. As text it has an entry a line, so damage costs only the entries that it touches.
 */
export class FftCache implements TuningStore {
  /** How many entries of the text were taken, and how many were stale or damaged. */
  readonly counts = { restored: 0, ignored: 0 };
  readonly #adapter: string;
  readonly #entries = new Map<string, string>();

  constructor(adapter: string, serialized?: string | null) {
    this.#adapter = adapter;
    for (const { key, value, adapter: of, generator, checksum } of serialized ? parseEntries(serialized.trim()) : []) {
      const isCurrent = of === adapter && generator === GENERATOR_HASH;
      if (isCurrent && typeof key === 'string' && typeof value === 'string' && checksum === hashSource(key + value)) {
        this.setItem(key, value);
        this.counts.restored++;
      } else this.counts.ignored++;
    }
  }

  getItem(key: string): string | null {
    return this.#entries.get(key) ?? null;
  }

  setItem(key: string, value: string): void {
    this.#entries.set(key, value);
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(this.#entries.keys().next().value!);
  }

  sourceOf(pass: FftPass): PassSource & { readonly cached: boolean } {
    const key = `kernel/${hashSource(JSON.stringify(pass))}`;
    const entry = this.getItem(key);
    if (entry !== null) return { ...(JSON.parse(entry) as PassSource), cached: true };
    const source = generatePass(pass);
    this.setItem(key, JSON.stringify(source));
    return { ...source, cached: false };
  }

  serialize(): string {
    const entries = [...this.#entries].map(([key, value]) => ({
      key,
      adapter: this.#adapter,
      generator: GENERATOR_HASH,
      checksum: hashSource(key + value),
      value,
    }));
    return [{ version: FORMAT_VERSION }, ...entries].map((line) => JSON.stringify(line)).join('\n');
  }
}
