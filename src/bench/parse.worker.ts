import { expose } from 'comlink';
import type { BufferGeometry, Mesh } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { openAsset } from '../ops/open.ts';
import { MESH_FILES, sheet } from './generated-files.ts';

const RUNS = 5;

const THEIR_LOADERS: Record<string, (blob: Blob) => Promise<BufferGeometry>> = {
  obj: async (blob) => (new OBJLoader().parse(await blob.text()).children[0] as Mesh).geometry,
  stl: async (blob) => new STLLoader().parse(await blob.arrayBuffer()),
  ply: async (blob) => new PLYLoader().parse(await blob.arrayBuffer()),
};

export interface Race {
  /** Each in ascending order. */
  readonly ours: number[];
  readonly theirs: number[];
  readonly triangles: number;
  readonly bytes: number;
}

/** Both go from the same blob to triangles and their box, in turns on one thread. The first turn only warms up. */
async function race(kind: keyof typeof MESH_FILES): Promise<Race> {
  const { extension, side, write } = MESH_FILES[kind];
  const mesh = sheet(side);
  const [path, blob] = [`sheet.${extension}`, await write(mesh)];
  const result: Race = { ours: [], theirs: [], triangles: mesh.indices.length / 3, bytes: blob.size };
  for (let run = 0; run <= RUNS; run++) {
    const start = performance.now();
    const [{ indices, bounds }] = (await openAsset({ name: path, entry: path, files: [{ path, blob }] })).primitives;
    const middle = performance.now();
    const geometry = await THEIR_LOADERS[extension](blob);
    geometry.computeBoundingBox();
    const end = performance.now();
    const theirCorners = (geometry.index ?? geometry.attributes.position).count;
    const { min, max } = geometry.boundingBox!;
    const agrees = [...min, ...max].every((value, i) => value === [...bounds.min, ...bounds.max][i]);
    if (!agrees || indices.length !== mesh.indices.length || theirCorners !== indices.length)
      throw new Error('the two readers give different meshes');
    if (run === 0) continue;
    result.ours.push(middle - start);
    result.theirs.push(end - middle);
  }
  for (const samples of [result.ours, result.theirs]) samples.sort((a, b) => a - b);
  return result;
}

export type RaceReaders = typeof race;

expose(race);
