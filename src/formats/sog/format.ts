import { toReferences, type FileFormat } from '../file-format.ts';
import { isStreamable } from './chunks.ts';
import { levelsOf, readLevelTree } from './levels.ts';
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
    const tree = await readLevelTree(blob);
    const [needed, ...coarser] = levelsOf(tree).map(({ paths }) => toReferences(paths));
    return { needed, coarser, isStreamable: isStreamable(tree) };
  },
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
