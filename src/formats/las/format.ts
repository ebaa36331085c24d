import type { FileFormat } from '../file-format.ts';

export const LAS_FORMAT = {
  label: 'LAS, LAZ',
  extensions: /^la[sz]$/,
  signature: /^LASF/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readLas,
  sharedAs: 'points',
} as const satisfies FileFormat;
