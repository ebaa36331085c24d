import type { FileFormat } from '../file-format.ts';

export const THREE_MF_FORMAT = {
  label: '3MF',
  read: async () => (await import('./read.ts')).read3mf,
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
