import type { FileFormat } from '../file-format.ts';

export const XYZ_FORMAT = {
  label: 'XYZ, PTS',
  extensions: /^(xyz(i|n|rgb)?|pts)$/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readXyz,
  sharedAs: 'points',
} as const satisfies FileFormat;
