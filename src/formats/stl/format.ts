import type { FileFormat } from '../file-format.ts';

export const STL_FORMAT = {
  label: 'STL',
  extensions: /^stl$/,
  read: async () => (await import('./read.ts')).readStl,
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
