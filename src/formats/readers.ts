import { refuse } from './format-error.ts';
import type { Reader } from './reader.ts';
import type { Format } from './sniff.ts';

/** Each is fetched when a file first needs it; some bring large decoders along. */
const READERS: Partial<Record<Format, () => Promise<Reader>>> = {
  gltf: async () => (await import('./gltf/read.ts')).readGltf,
  obj: async () => (await import('./obj/read.ts')).readObj,
  sog: async () => (await import('./sog/read.ts')).readSog,
  'sog-levels': async () => (await import('./sog/read.ts')).readSogLevels,
};

export const loadReader = (format: Exclude<Format, 'zip'>): Promise<Reader> =>
  READERS[format]?.() ?? refuse(`there is no reader for ${format}`);
