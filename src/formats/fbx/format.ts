import { anywhere, type FileFormat } from '../file-format.ts';

export const FBX_FORMAT = {
  label: 'FBX',
  extensions: /^fbx$/,
  signature: /^(Kaydara FBX Binary|; FBX \d)/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readFbx,
  references: async ({ blob }) => ({
    needed: anywhere((await (await import('./file.ts')).readFbxFile(blob)).picturePaths),
  }),
  sharedAs: 'drawn',
} as const satisfies FileFormat;
