import type { FileFormat } from '../file-format.ts';

export const STEP_FORMAT = {
  label: 'STEP',
  extensions: /^(step|stp|p21)$/,
  signature: /^\s*ISO-10303-21/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readStep,
  sharedAs: 'drawn',
} as const satisfies FileFormat;

export const IGES_FORMAT = {
  label: 'IGES',
  extensions: /^(iges|igs)$/,
  signature: /^.{72}S[ 0]{6}1\s*.{72}[SG][ 0]{6}[12]/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readIges,
  sharedAs: 'drawn',
} as const satisfies FileFormat;
