/*
 * three.js's FBX loader parses a file into a tree, and builds a scene from that. It skips what hides a node, and needs a
 * window for cameras and pictures. This module gives the two halves separately, so that
 * `src/formats/fbx` can prepare the tree between them.
 */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

export async function fbxLoaderInHalves(): Promise<string> {
  const path = createRequire(import.meta.url).resolve('three/examples/jsm/loaders/FBXLoader.js');
  return `${(await readFile(path, 'utf8')).replaceAll("from '../", "from 'three/examples/jsm/")}
export const parseTree = (file) => (typeof file === 'string' ? new TextParser() : new BinaryParser()).parse(file);
export function buildScene(tree, load) {
  fbxTree = tree;
  try {
    return new FBXTreeParser({ path: '', setPath() {}, load }, { getHandler: () => null }, false).parse();
  } finally {
    fbxTree = connections = sceneGraph = undefined;
  }
}`;
}
