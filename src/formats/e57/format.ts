import type { FileFormat } from '../file-format.ts';

export const E57_FORMAT = {
  label: 'E57',
  extensions: /^e57$/,
  signature: /^ASTM-E57/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readE57,
  sharedAs: 'points',
} as const satisfies FileFormat;
