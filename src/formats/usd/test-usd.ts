/** For tests: one small scene, as a text layer, a binary layer or a USDZ. */
import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';

export const usdFixture = (name: string): Buffer<ArrayBuffer> =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const usdzOf = (name: string, picture: Uint8Array): Uint8Array<ArrayBuffer> =>
  zipSync({ [name]: usdFixture(name), 'maps/wood.png': picture }, { level: 0, mtime: 1e12 });
