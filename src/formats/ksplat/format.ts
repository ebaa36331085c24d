import type { FileFormat } from '../file-format.ts';

export const KSPLAT_FORMAT = {
  label: '.ksplat',
  extensions: /^ksplat$/,
  isSplats: true,
  read: async () => (await import('./read.ts')).readKsplat,
  sharedAs: 'it is',
} as const satisfies FileFormat;
