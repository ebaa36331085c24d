import type { FileFormat } from '../file-format.ts';
import { gltfReferences } from './container.ts';

export const GLTF_FORMAT = {
  label: 'glTF, GLB',
  extensions: /^(gltf|glb)$/,
  signature: /^glTF/,
  read: async () => (await import('./read.ts')).readGltf,
  references: async ({ blob }) => ({ needed: await gltfReferences(blob) }),
  sharedAs: 'cleaned',
} as const satisfies FileFormat;
