import type { FileFormat } from '../file-format.ts';

export const HAIR_FORMAT = {
  label: 'HAIR',
  extensions: /^hair$/,
  signature: /^HAIR/,
  read: async () => (await import('./read.ts')).readHair,
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
