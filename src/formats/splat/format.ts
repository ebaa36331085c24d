import type { FileFormat } from '../file-format.ts';

export const SPLAT_FORMAT = {
  label: '.splat',
  extensions: /^splat$/,
  isSplats: true,
  read: async () => (await import('./read.ts')).readSplat,
  sharedAs: 'it is',
} as const satisfies FileFormat;
