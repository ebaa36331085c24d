import type { FileFormat } from '../file-format.ts';

export const SPZ_FORMAT = {
  label: 'SPZ',
  extensions: /^spz$/,
  signature: /^NGSP/,
  isSplats: true,
  read: async () => (await import('./read.ts')).readSpz,
  sharedAs: 'it is',
} as const satisfies FileFormat;
