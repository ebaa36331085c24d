/** Other programs on the same whole job. They run after Tessera's, while its page rests. */
import { execFile } from 'node:child_process';
import { stat, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { exportMesh } from '../../ops/export-mesh.ts';
import { withoutUnusedVertices } from '../../ops/remesh/clean.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { causeOf } from '../errors.ts';
import { findInputs, onlyAsset, readModel } from '../inputs.ts';
import type { JobPeerResult, Trial } from './line.ts';

const ERROR_SAMPLES = 50_000;

export interface PeerPage {
  /** Writes the input, or the object that a line made, to disk, and gives the path. */
  saveMesh(lineName?: string): Promise<string>;
  /** From opening a file until `idle()`. It leaves the scene as it was. */
  timeOpening(path: string): Promise<number>;
}

export interface Peer {
  readonly name: string;
  run(trial: Trial, page?: PeerPage): Promise<Omit<Extract<JobPeerResult, { ms: number }>, 'name'>>;
}

export async function comparePeer(peer: Peer, trial: Trial, page?: PeerPage): Promise<JobPeerResult> {
  try {
    return { name: peer.name, ...(await peer.run(trial, page)) };
  } catch (error) {
    return { name: peer.name, failure: causeOf(error).split('\n')[0] };
  }
}

async function readMesh(path: string): Promise<TriangleMesh> {
  const [input] = await findInputs([path]);
  return mergeTriangles(await readModel(input, onlyAsset(input))).mesh;
}

/** The root mean square of the distances from the source's vertices to the result, over the source's diagonal. */
function errorOf(result: TriangleMesh, { positions }: TriangleMesh): number {
  const tree = new TriangleTree(result);
  const stride = 3 * Math.ceil(positions.length / 3 / ERROR_SAMPLES);
  let squares = 0;
  for (let at = 0; at < positions.length; at += stride)
    squares += tree.distance(positions[at], positions[at + 1], positions[at + 2]) ** 2;
  const { min, max } = bounds.ofPositions(positions);
  return Math.sqrt(squares / Math.ceil(positions.length / stride)) / vec3.distance(min, max);
}

/** Its whole job ends as Tessera's does, with the result on screen and saved. Its own call is the first pass. */
function meshoptimizer(
  ownLine: string,
  sourceLine: string | undefined,
  work: (source: TriangleMesh) => TriangleMesh,
): Peer {
  return {
    name: 'meshoptimizer',
    async run({ folder }, page) {
      const source = await readMesh(await page!.saveMesh(sourceLine));
      const path = join(folder, 'peer.ply');
      await MeshoptSimplifier.ready;
      const startMs = performance.now();
      const result = work(source);
      const callMs = performance.now() - startMs;
      await writeFile(path, new Uint8Array(await (await exportMesh(result, 'ply')).arrayBuffer()));
      const passes = [
        { name: 'call', ms: callMs },
        { name: 'write', ms: performance.now() - startMs - callMs },
        { name: 'open', ms: await page!.timeOpening(path) },
      ];
      return {
        ms: passes.reduce((sum, { ms }) => sum + ms, 0),
        passes,
        error: errorOf(result, source),
        ownError: errorOf(await readMesh(await page!.saveMesh(ownLine)), source),
      };
    },
  };
}

/** 256 is its finest resolution. */
export const meshoptimizerRemesh = (ownLine: string): Peer =>
  meshoptimizer(ownLine, undefined, ({ indices, positions }) => {
    const corners = MeshoptSimplifier.remesh(indices, positions, 3, 256, ['Solve']).slice();
    return { positions: corners, indices: sequence(corners.length / 3) };
  });

/** It keeps open borders, as Tessera does. */
export const meshoptimizerSimplify = (
  ownLine: string,
  facesFor: (given: number) => number,
  sourceLine?: string,
): Peer =>
  meshoptimizer(ownLine, sourceLine, ({ indices, positions }) => {
    // It takes a second vertex at one position for a seam, even one that is not in use.
    const firsts = MeshoptSimplifier.generatePositionRemap(positions, 3);
    const welded = withoutUnusedVertices({ positions, indices: indices.map((vertex) => firsts[vertex]) });
    const corners = 3 * facesFor(indices.length / 3);
    const [kept] = MeshoptSimplifier.simplify(welded.indices, welded.positions, 3, corners, 1, ['LockBorder']);
    if (kept.length > corners) throw new Error(`it stopped at ${kept.length / 3} triangles`);
    return withoutUnusedVertices({ ...welded, indices: kept.slice() });
  });

/** Its command on the input's files, writing the versions of the formats that Tessera writes. A checkout has it. */
export const splatTransform = (extension: string): Peer => ({
  name: 'splat-transform',
  async run({ paths, folder }) {
    const library = createRequire(import.meta.url).resolve('@playcanvas/splat-transform');
    const output = join(folder, `peer.${extension}`);
    const options = ['--quiet', '--overwrite', '--sog-version', '2', '--spz-version', '3'];
    const startMs = performance.now();
    await promisify(execFile)(process.execPath, [join(library, '../../bin/cli.mjs'), ...options, ...paths, output]);
    return { ms: performance.now() - startMs, error: 0, bytes: (await stat(output)).size };
  },
});
