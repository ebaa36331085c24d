import { expect, test } from 'vitest';
import { openAsset } from './open.ts';

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 36\n`;
const OBJ = 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

function open(texts: Record<string, string>) {
  const files = Object.entries(texts).map(([path, text]) => ({ path, blob: new Blob([text]) }));
  return openAsset({ name: files[0].path, entry: files[0].path, files });
}

test.each(['\n', '\r\n'])(
  "a pointer in place of a glTF's buffer is refused, not read as positions: %j",
  async (end) => {
    const gltf = JSON.stringify({
      asset: { version: '2.0' },
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      nodes: [{ mesh: 0 }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: 'a.bin', byteLength: 36 }],
    });
    await expect(open({ 'a.gltf': gltf, 'a.bin': POINTER.replaceAll('\n', end) })).rejects.toThrow(
      'a.gltf: "a.bin" is a Git LFS pointer. Fetch the real file with "git lfs pull"',
    );
  },
);

test.each([
  ['a.mtl', { 'a.mtl': POINTER }],
  ['a.png', { 'a.mtl': 'newmtl a\nmap_Kd a.png\n', 'a.png': POINTER }],
])('a model opens without %s if that is a pointer, and says so', async (name, sideFiles) => {
  const { warnings, images } = await open({ 'a.obj': OBJ, ...sideFiles });
  expect(warnings[0]).toContain(`"${name}" is a Git LFS pointer`);
  expect(images).toEqual([]);
});
