/** The two halves of three.js's FBX loader, which `scripts/build/fbx-loader.ts` lays open. */
declare module 'virtual:fbx-loader' {
  export function parseTree(file: ArrayBuffer | string): unknown;
  export function buildScene(tree: unknown, loadTexture: (path: string) => unknown): unknown;
}
