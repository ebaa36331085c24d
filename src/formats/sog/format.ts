import { toReferences, type FileFormat } from '../file-format.ts';
import { glimpseOf, readLevels } from './levels.ts';
import { readSogMeta, sogTextureNames } from './meta.ts';

export const SOG_FORMAT = {
  label: 'SOG',
  isSplats: true,
  read: async () => (await import('./read.ts')).readSog,
  references: async ({ blob }) => ({ needed: toReferences(sogTextureNames(await readSogMeta(blob))) }),
  sharedAs: 'cleaned',
} as const satisfies FileFormat;

export const SOG_LEVELS_FORMAT = {
  isSplats: true,
  read: async () => (await import('./read.ts')).readSogLevels,
  async references({ blob }) {
    const levels = await readLevels(blob);
    const [needed, ...coarser] = levels.map(({ paths }) => toReferences(paths));
    const glimpse = glimpseOf(levels);
    return { needed, coarser, glimpse: glimpse && toReferences(glimpse.paths) };
  },
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
