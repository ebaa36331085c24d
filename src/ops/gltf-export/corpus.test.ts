import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readContainer } from '../../formats/gltf/container.ts';
import { withoutMetadata } from '../../formats/picture/without-metadata.ts';
import { translation } from '../../geometry/maths/mat4.ts';
import { groupFiles } from '../group-files.ts';
import { describeModel } from '../info.ts';
import { openAsset } from '../open.ts';
import { assetOf, bytesOf, CORPUS, corpusFiles, open } from '../test-files.ts';
import { errorsOf, exported } from './test-export.ts';

const PATHS = (CORPUS ? ['data', 'faults'] : []).flatMap((folder) =>
  readdirSync(join(CORPUS, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.gl(b|tf)$/i.test(path))
    .map((path) => join(folder, path)),
);

async function assetAt(path) {
  const { assets } = await groupFiles(await corpusFiles(path.endsWith('.glb') ? path : dirname(path)));
  return assets.find(({ entry }) => path.endsWith(entry));
}

/** The JSON with the bytes themselves wherever it names a buffer view or a picture's file. */
async function resolved({ entry, files }) {
  const { json, binary } = await readContainer(files.find(({ path }) => path === entry).blob);
  const read = async (uri) =>
    uri.startsWith('data:')
      ? Buffer.from(uri.split(',')[1], 'base64')
      : bytesOf(files.find(({ path }) => path.endsWith(decodeURIComponent(uri))));
  const buffers = await Promise.all(
    json.buffers.map(({ uri }) => (uri ? read(uri) : bytesOf({ blob: binary ?? new Blob() }))),
  );
  const slice = ({ buffer, byteOffset = 0, byteLength }) =>
    buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
  const base64 = (bytes) => Buffer.from(bytes).toString('base64');
  const views = json.bufferViews.map(({ extensions, ...view }) => {
    const stored = extensions?.EXT_meshopt_compression ?? view;
    return { ...view, ...stored, buffer: undefined, byteOffset: undefined, bytes: base64(slice(stored)) };
  });
  const images = (json.images ?? []).map(async ({ uri, bufferView, name, ...image }) => ({
    ...image,
    mimeType: undefined,
    name: name ?? (uri?.startsWith('data:') ? undefined : uri && decodeURIComponent(uri).split('/').at(-1)),
    bytes: base64(await withoutMetadata(new Uint8Array(uri ? await read(uri) : slice(json.bufferViews[bufferView])))),
  }));
  const rest = { ...json, scene: json.scene ?? 0, asset: { ...json.asset, generator: '' }, buffers: 0, bufferViews: 0 };
  return {
    ...JSON.parse(
      JSON.stringify(rest, (key, value) => (key === 'bufferView' ? { view: value } : value)),
      (key, value) => (key === 'bufferView' ? views[value.view] : value),
    ),
    images: await Promise.all(images),
  };
}

const clipCount = async ({ blob }) => (await readContainer(blob)).json.animations?.length ?? 0;

describe.skipIf(!CORPUS)('every glTF of the corpus', { timeout: 60_000 }, () => {
  test('is found', () => expect(PATHS.length).toBeGreaterThan(30));

  test.each(PATHS)('%s equals its export, which has no new error', async (path) => {
    const asset = await assetAt(path);
    const [original, errors] = [await resolved(asset), await errorsOf(asset)];
    for (const format of ['glb', 'gltf'] as const) {
      const written = assetOf(await exported([{ asset }], { format }));
      expect(await resolved(written)).toEqual(original);
      expect(errors).toEqual(expect.arrayContaining(await errorsOf(written)));
    }
  });

  const small = PATHS.filter((path) => !/large|architecture|\/ai\//.test(path));
  test.each(small)('%s keeps its shape and clips beside a copy, in each kind of geometry', async (path) => {
    const asset = await assetAt(path);
    const [model, errors] = [await openAsset(asset), await errorsOf(asset)];
    const { triangles, bounds } = describeModel(model);
    const size = Math.max(...bounds.max.map((value, axis) => value - bounds.min[axis]));
    for (const geometry of ['plain', 'draco', 'meshopt'] as const) {
      const file = await exported([{ asset }, { asset, transform: translation([size, 0, 0]) }], { geometry });
      const back = await open(file);
      const got = describeModel(back);
      // Draco leaves out triangles without area.
      expect(got.triangles).toBeLessThanOrEqual(2 * triangles);
      expect(got.triangles).toBeGreaterThanOrEqual(2 * triangles * (geometry === 'draco' ? 0.9 : 1));
      const wanted = [...bounds.min, bounds.max[0] + size, ...bounds.max.slice(1)];
      [...got.bounds.min, ...got.bounds.max].forEach((value, at) =>
        expect(Math.abs(value - wanted[at])).toBeLessThan(1e-4 * size),
      );
      expect(await clipCount(file)).toBe(2 * (await clipCount(asset.files.find((each) => each.path === asset.entry))));
      expect(errors).toEqual(expect.arrayContaining(await errorsOf(assetOf(file))));
    }
  });
});
