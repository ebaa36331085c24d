import { asPlainText } from '../bytes/encoding.ts';
import { anywhere, type FileFormat } from '../file-format.ts';
import { readPlyHeader, textureFiles } from './header.ts';

export const PLY_FORMAT = {
  label: 'PLY',
  extensions: /^ply$/,
  signature: /^\s*ply[ \t]*[\r\n]/i,
  read: async () => (await import('./read.ts')).readPly,
  references: async ({ blob }) => ({ needed: anywhere(textureFiles(await readPlyHeader(await asPlainText(blob)))) }),
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
