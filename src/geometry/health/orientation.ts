import * as vec3 from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { setAreaNormal } from '../meshes/normals.ts';
import { inSpans } from '../work/in-spans.ts';
import type { FaceMeasures } from './faces.ts';
import { FLAG, KIND, type FaceTopology } from './findings.ts';

/** Along no axis or diagonal, so that it passes through no edge of a regular model. */
export const PROBE_DIRECTION: vec3.Vec3 = vec3.normalize([0.5377, 0.7193, 0.4398]);
const PROBES_PER_PATCH = 8;

/** Casts a ray along `PROBE_DIRECTION` from the first corner of each face, and gives pairs of a ray and a face that it meets. */
export type ListHits = (faces: Uint32Array<ArrayBuffer>) => Promise<Uint32Array>;

/** By patch, with the faces wound as its first one is. */
interface Patches {
  readonly ofFace: Uint32Array;
  readonly sizes: Uint32Array;
  readonly isOpen: Uint8Array;
  /** The area that is wound as the first face, less the rest. */
  readonly agreements: Float64Array;
  readonly volumes: Float64Array;
}

async function sumPatches(topology: FaceTopology, measures: FaceMeasures, signal?: AbortSignal): Promise<Patches> {
  const { flags, patches } = topology;
  const ofFace = new Uint32Array(patches.length);
  let count = 0;
  await inSpans(patches.length, signal, (first, end) => {
    for (let face = first; face < end; face++)
      ofFace[face] = patches[face] >>> 1 === face ? count++ : ofFace[patches[face] >>> 1];
  });
  const [sizes, isOpen] = [new Uint32Array(count), new Uint8Array(count)];
  const [agreements, volumes] = [new Float64Array(count), new Float64Array(count)];
  await inSpans(patches.length, signal, (first, end) => {
    for (let face = first; face < end; face++) {
      const patch = ofFace[face];
      const sign = patches[face] & 1 ? -1 : 1;
      sizes[patch]++;
      if (flags[face] & FLAG.endsPatch) isOpen[patch] = 1;
      agreements[patch] += sign * measures.areas[face];
      volumes[patch] += sign * measures.volumes[face];
    }
  });
  return { ofFace, sizes, isOpen, agreements, volumes };
}

/** A few faces from all over each of the chosen patches. */
async function probesOf({ ofFace, sizes }: Patches, chosen: Uint8Array, signal?: AbortSignal): Promise<number[]> {
  const probes: number[] = [];
  const seen = new Uint32Array(sizes.length);
  await inSpans(ofFace.length, signal, (first, end) => {
    for (let face = first; face < end; face++) {
      const patch = ofFace[face];
      if (chosen[patch] && seen[patch]++ % Math.ceil(sizes[patch] / PROBES_PER_PATCH) === 0) probes.push(face);
    }
  });
  return probes;
}

function append(lists: Map<number, number[]>, key: number, value: number): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/**
 * Sets `KIND.flipped` for each face that is wound the wrong way, and returns the volume with those put right. An open patch
 * goes by most of its area. A closed one must face outwards, unless it lies within a solid, where facing inwards makes it a
 * cavity. A one-sided patch cannot be wound alike throughout, so its seam is marked.
 */
export async function findFlipped(
  mesh: TriangleMesh,
  topology: FaceTopology,
  measures: FaceMeasures,
  listHits: ListHits,
  signal?: AbortSignal,
): Promise<number> {
  const patches = await sumPatches(topology, measures, signal);
  const { ofFace, sizes, isOpen, agreements, volumes } = patches;
  const isTurned = new Uint8Array(sizes.length);
  const facesInwards = new Uint8Array(sizes.length);
  const shells: number[] = [];
  for (let patch = 0; patch < sizes.length; patch++) {
    isTurned[patch] = Number(agreements[patch] < 0);
    // Two faces back to back are closed, but have no inside.
    if (isOpen[patch] || sizes[patch] <= 2) continue;
    shells.push(patch);
    facesInwards[patch] = Number((isTurned[patch] ? -volumes[patch] : volumes[patch]) < 0);
  }
  const isFlipped = (face: number): number => (topology.patches[face] & 1) ^ isTurned[ofFace[face]];

  if (facesInwards.includes(1)) {
    const probes = await probesOf(patches, facesInwards, signal);
    const hits = await listHits(Uint32Array.from(probes));
    const [probesOfPatch, hitsOfProbe] = [new Map<number, number[]>(), new Map<number, number[]>()];
    probes.forEach((face, probe) => append(probesOfPatch, ofFace[face], probe));
    await inSpans(hits.length / 2, signal, (first, end) => {
      for (let hit = first; hit < end; hit++) append(hitsOfProbe, hits[2 * hit], hits[2 * hit + 1]);
    });
    const [isSettled, normal] = [new Uint8Array(sizes.length), new Float64Array(3)];
    /** Whether the ray leaves the settled patches more often than it enters them. */
    const startsInside = (probe: number): boolean => {
      let winding = 0;
      for (const face of hitsOfProbe.get(probe) ?? []) {
        setAreaNormal(normal, mesh, 3 * face);
        const leaves = Math.sign(vec3.dot(vec3.at(normal, 0), PROBE_DIRECTION));
        if (isSettled[ofFace[face]]) winding += isFlipped(face) ? -leaves : leaves;
      }
      return winding > 0;
    };
    // From the outside in, so that whatever encloses a patch has been put right before it.
    shells.sort((a, b) => Math.abs(volumes[b]) - Math.abs(volumes[a]));
    const settle = (first: number, end: number): void => {
      for (const patch of shells.slice(first, end)) {
        if (facesInwards[patch] && !probesOfPatch.get(patch)!.every(startsInside)) isTurned[patch] ^= 1;
        isSettled[patch] = 1;
      }
    };
    await inSpans(shells.length, signal, settle, 256);
  }

  let volume = 0;
  await inSpans(ofFace.length, signal, (first, end) => {
    let sum = 0;
    for (let face = first; face < end; face++) {
      const flipped = isFlipped(face) || topology.flags[face] & FLAG.onSeam;
      if (flipped) measures.kinds[face] |= KIND.flipped;
      sum += flipped ? -measures.volumes[face] : measures.volumes[face];
    }
    volume += sum;
  });
  return volume;
}
