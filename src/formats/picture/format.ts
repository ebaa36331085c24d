import type { FileFormat } from '../file-format.ts';

export const PICTURE_FORMAT = {
  read: async () => (await import('./read.ts')).readPicture,
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
