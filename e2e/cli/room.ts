import { openAsBlob } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { readCapture } from '../../src/formats/capture/read.ts';
import { photographRoom, type TrueCamera } from '../../src/ops/poses/test-room.ts';

/** Bare photos of the generated room, by path. */
export function roomPhotos(folder: string, cameras: readonly TrueCamera[], seed?: number): Record<string, Uint8Array> {
  return Object.fromEntries(
    cameras.map((camera, i) => {
      const image = photographRoom(camera, seed);
      return [`${folder}/${i}.png`, PNG.sync.write(Object.assign(new PNG(image), { data: Buffer.from(image.pixels) }))];
    }),
  );
}

/** A folder with photos and a COLMAP model, as `tessera fit` reads it. */
export async function readPosed(folder: string) {
  const paths = (await readdir(folder, { recursive: true })).filter((path) => /\.\w+$/.test(path));
  return readCapture(
    await Promise.all(paths.map(async (path) => ({ path, blob: await openAsBlob(join(folder, path)) }))),
  );
}
