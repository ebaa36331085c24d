import { anywhere, type FileFormat } from '../file-format.ts';
import { findLibraries } from './names.ts';

export const OBJ_FORMAT = {
  label: 'OBJ',
  extensions: /^obj$/,
  read: async () => (await import('./read.ts')).readObj,
  references: async ({ blob }) => ({ needed: anywhere(await findLibraries(blob)) }),
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
