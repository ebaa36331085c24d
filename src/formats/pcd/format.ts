import type { FileFormat } from '../file-format.ts';

export const PCD_FORMAT = {
  label: 'PCD',
  extensions: /^pcd$/,
  signature: /^(\s*(#|VERSION)[^\r\n]*[\r\n]){0,40}\s*FIELDS\s.*\sDATA\s/s,
  isExchange: true,
  read: async () => (await import('./read.ts')).readPcd,
  sharedAs: 'points',
} as const satisfies FileFormat;
