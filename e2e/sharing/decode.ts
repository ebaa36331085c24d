/** Takes apart what Tessera makes for someone else, as anyone who gets it could. */
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import exif from 'exifreader';
import { unzipSync } from 'fflate';
import { everythingIn } from '../../src/ops/publish/test-secrets.ts';
import { fileOf, splatsOf } from '../../src/ops/test-files.ts';

export interface Received {
  readonly document;
  /** Every file that came, by its name, whether the document names it or not. */
  readonly files: ReadonlyMap<string, Uint8Array>;
}

export async function storeFiles(folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = new Map<string, Uint8Array>();
  for (const entry of entries.filter((each) => each.isFile()))
    files.set(
      (entry.parentPath.endsWith('scenes') ? 'scenes/' : '') + entry.name,
      await readFile(join(entry.parentPath, entry.name)),
    );
  return files;
}

export function fromLink(link: string, store: ReadonlyMap<string, Uint8Array> = new Map()): Received {
  const published = /\/scenes\/(\w+)\/$/.exec(link)?.[1];
  if (published) {
    const json = (name: string) => JSON.parse(Buffer.from(store.get(name)).toString());
    const { document } = json(`scenes/${published}`);
    return { document: json(document), files: new Map([...store].filter(([name]) => name !== document)) };
  }
  const parameters = new URLSearchParams(link.slice(link.indexOf('#') + 1));
  const inflated = (name: string) => inflateSync(Buffer.from(parameters.get(name), 'base64url'));
  const text = parameters.has('scene') ? inflated('scene') : inflateSync(store.get(parameters.get('stored')));
  const files = new Map(store);
  const carried = parameters.has('files') ? inflated('files') : Buffer.alloc(0);
  for (let at = 0; at < carried.length;) {
    const bytes = carried.subarray(at + 4, (at += 4 + carried.readUInt32LE(at)));
    files.set(createHash('sha256').update(bytes).digest('hex'), bytes);
  }
  return { document: JSON.parse(text.toString()), files };
}

/** A project file or a site. Of a site, only the page and the scene's files count, and not the app's own. */
export function fromZip(zip: Uint8Array): Received {
  const entries = unzipSync(zip);
  const own = Object.entries(entries).filter(([path]) =>
    /^(blobs\/|index\.html|scene\.json|poster\.jpg|tessera-project)/.test(path),
  );
  const files = new Map(own.map(([path, bytes]) => [path.replace('blobs/', ''), bytes]));
  if (entries['tessera-project.json'])
    return { document: JSON.parse(Buffer.from(entries['tessera-project.json']).toString()).document, files };
  return { document: JSON.parse(Buffer.from(entries['scene.json']).toString()), files };
}

/** The words in all that came which begin with SECRET, and GPS if a picture has a position. */
export async function secretsIn({ document, files }: Received) {
  const all = [
    fileOf('document', JSON.stringify(document)),
    ...Array.from(files, ([name, bytes]) => fileOf(name, bytes)),
  ];
  const words = new Set((await everythingIn(all)).toString('latin1').match(/SECRET[a-z]*/g));
  for (const bytes of files.values()) {
    const isJpeg = bytes[0] === 0xff && bytes[1] === 0xd8;
    if (isJpeg && exif.load(new Uint8Array(bytes).buffer).GPSLatitude) words.add('GPS');
  }
  return [...words].sort();
}

/** The splats in an object's own files, with none of its edits applied. */
export async function storedSplats({ document, files }: Received, name: string) {
  const { entry, files: hashes } = document.assets[document.nodes.find((node) => node.name === name).asset];
  const paths = [...new Set([entry, ...Object.keys(hashes)])];
  return { entry, ...(await splatsOf(...paths.map((path) => fileOf(path, files.get(hashes[path]))))) };
}

/** The files that no asset of the document names. A long document is itself stored, in the zlib format. */
export function strays({ document, files }: Received) {
  const named = new Set(Object.values(document.assets).flatMap((asset) => Object.values(asset.files)));
  return [...files]
    .filter(([name, bytes]) => /^[0-9a-f]{64}$/.test(name) && !named.has(name) && bytes[0] !== 0x78)
    .map(([name]) => name);
}
