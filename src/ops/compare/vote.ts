/**
 * Finds poses from any start by voting with pairs of facets (Drost et al. 2010). Seen from one facet, another has a
 * distance from its axis, a height and a tilt. Pairs of the two surfaces that agree in these vote for the first facets being
 * the same place, and for a turn about the axis. Unlike local descriptors, pairs also work on rooms and machined parts,
 * where most places look alike.
 */
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Facets } from './facets.ts';

export interface VotedPose {
  readonly pose: Mat4;
  readonly votes: number;
}

/** In cells. */
const LONGEST_PAIR = 40;
const TILTS = 27;
const KEYS = (LONGEST_PAIR + 1) * (2 * LONGEST_PAIR + 1) * TILTS;
const TURNS = 32;
/** A common kind of pair, such as two facets of one plane, says little. Only this many of a kind get to vote. */
const MOST_VOTES_PER_PAIR = 96;
/** The share of the larger surface's facets that are tried as the first of a pair. */
const VOTING_SHARE = 0.2;

/** A facet's own frame: its normal, or the opposite, is the z axis. */
function frameOf({ positions, normals }: Facets, facet: number, side = 1, turn = 0): Mat4 {
  const z = vec3.scale(vec3.at(normals, facet), side);
  const x = vec3.normalize(vec3.cross(z, Math.abs(z[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
  const turned = vec3.add(vec3.scale(x, Math.cos(turn)), vec3.scale(vec3.cross(z, x), Math.sin(turn)));
  return mat4.fromColumns(turned, vec3.cross(z, turned), z, vec3.at(positions, facet));
}

/** One of nine patches on one of three faces of a cube, the same for a direction and its opposite. */
function tiltOf(x: number, y: number, z: number): number {
  const face = x * x > y * y && x * x > z * z ? 0 : y * y > z * z ? 1 : 2;
  const along = face === 0 ? x : face === 1 ? y : z;
  const u = (face === 0 ? y : x) / along;
  const v = (face === 2 ? y : z) / along;
  return 9 * face + (u > 0.3 ? 6 : u < -0.3 ? 0 : 3) + (v > 0.3 ? 2 : v < -0.3 ? 0 : 1);
}

/** Writes the key of each pair from a frame, times twice `TURNS`, plus its bearing in half turn bins. Returns how many. */
function describePairs({ positions, normals }: Facets, m: Mat4, cell: number, pairs: Uint32Array): number {
  let count = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const dx = (positions[at] - m[12]) / cell;
    const dy = (positions[at + 1] - m[13]) / cell;
    const dz = (positions[at + 2] - m[14]) / cell;
    const x = m[0] * dx + m[1] * dy + m[2] * dz;
    const y = m[4] * dx + m[5] * dy + m[6] * dz;
    const height = m[8] * dx + m[9] * dy + m[10] * dz;
    const radius = Math.sqrt(x * x + y * y);
    if (radius < 1.5 || radius > LONGEST_PAIR || Math.abs(height) > LONGEST_PAIR) continue;
    const nx = m[0] * normals[at] + m[1] * normals[at + 1] + m[2] * normals[at + 2];
    const ny = m[4] * normals[at] + m[5] * normals[at + 1] + m[6] * normals[at + 2];
    const nz = m[8] * normals[at] + m[9] * normals[at + 1] + m[10] * normals[at + 2];
    const tilt = tiltOf((nx * x + ny * y) / radius, (ny * x - nx * y) / radius, nz);
    const key = (Math.round(radius) * (2 * LONGEST_PAIR + 1) + Math.round(height) + LONGEST_PAIR) * TILTS + tilt;
    pairs[count++] = 2 * TURNS * key + (Math.round((Math.atan2(y, x) * TURNS) / Math.PI) & (2 * TURNS - 1));
  }
  return count;
}

/** All pairs of a surface by their keys. */
interface PairTable {
  readonly starts: Uint32Array;
  /** Each is the first facet, times twice `TURNS`, plus the bearing. */
  readonly entries: Uint32Array;
}

function pairTable(facets: Facets, cell: number): PairTable {
  const count = facets.positions.length / 3;
  const [starts, all] = [new Uint32Array(KEYS + 1), new Uint32Array(count * count)];
  const rows = Array.from({ length: count }, (_, facet) => {
    const row = all.subarray(facet * count);
    return row.subarray(0, describePairs(facets, frameOf(facets, facet), cell, row));
  });
  for (const row of rows) for (let i = 0; i < row.length; i++) starts[(row[i] / (2 * TURNS)) | 0]++;
  for (let key = 1; key <= KEYS; key++) starts[key] += starts[key - 1];
  const entries = new Uint32Array(starts[KEYS]);
  rows.forEach((row, facet) => {
    for (let i = 0; i < row.length; i++)
      entries[--starts[(row[i] / (2 * TURNS)) | 0]] = 2 * TURNS * facet + (row[i] % (2 * TURNS));
  });
  return { starts, entries };
}

/** Fills `votes`, which has a bin for each facet of the table and each turn, and returns the fullest bin. */
function mostVoted(
  { starts, entries }: PairTable,
  pairs: Uint32Array,
  votes: Uint16Array,
  random: () => number,
): number {
  const bearingBits = 2 * TURNS - 1;
  votes.fill(0);
  for (let pair = 0; pair < pairs.length; pair++) {
    const bearing = pairs[pair] & bearingBits;
    const key = (pairs[pair] / (2 * TURNS)) | 0;
    const end = starts[key + 1] | 0;
    const stride = Math.ceil((end - starts[key]) / MOST_VOTES_PER_PAIR) | 0;
    for (let at = (starts[key] + (stride > 1 ? stride * random() : 0)) | 0; at < end; at += stride)
      votes[((entries[at] & ~bearingBits) | ((entries[at] - bearing) & bearingBits)) >> 1]++;
  }
  let best = 0;
  for (let bin = 1; bin < votes.length; bin++) if (votes[bin] > votes[best]) best = bin;
  return best;
}

/** Poses that put `small` onto `large`, one for each facet and side that was tried. */
function castVotes(small: Facets, large: Facets, cell: number): VotedPose[] {
  const table = pairTable(small, cell);
  const [count, random] = [large.positions.length / 3, seededRandom(1)];
  const [pairs, votes] = [new Uint32Array(count), new Uint16Array((TURNS * small.positions.length) / 3)];
  const voters = Math.min(count, Math.max(100, Math.round(VOTING_SHARE * count)));
  return Array.from({ length: 2 * voters }, (_, i) => {
    const frame = frameOf(large, Math.floor(((i >> 1) * count) / voters), i % 2 ? -1 : 1);
    const best = mostVoted(table, pairs.subarray(0, describePairs(large, frame, cell, pairs)), votes, random);
    const turn = (2 * Math.PI * ((best % TURNS) + 0.25)) / TURNS;
    const pose = mat4.multiply(frame, mat4.invert(frameOf(small, Math.floor(best / TURNS), 1, turn)));
    return { pose, votes: votes[best] };
  });
}

/** Joins each pose's votes to those of a stronger one that puts the probes near the same places. */
function pooled(poses: readonly VotedPose[], probes: readonly Vec3[], within: number): VotedPose[] {
  const pools: { pose: Mat4; votes: number; places: Vec3[] }[] = [];
  for (const { pose, votes } of poses.toSorted((a, b) => b.votes - a.votes)) {
    const places = probes.map((probe) => mat4.transformPoint(pose, probe));
    const pool = pools.find((each) => each.places.every((place, i) => vec3.distance(place, places[i]) < within));
    if (pool) pool.votes += votes;
    else pools.push({ pose, votes, places });
  }
  return pools.sort((a, b) => b.votes - a.votes);
}

/** Poses that may put `moving` onto `fixed`, the likeliest first. */
export function votePoses(moving: Facets, fixed: Facets, cell: number): VotedPose[] {
  const isSwapped = fixed.positions.length < moving.positions.length;
  const [small, large] = isSwapped ? [fixed, moving] : [moving, fixed];
  if (small.positions.length === 0) return [];
  const probes = [0, 1, 2, 3].map((i) => vec3.at(small.positions, Math.floor((i * small.positions.length) / 12)));
  return pooled(castVotes(small, large, cell), probes, 2 * cell).map(({ pose, votes }) => ({
    pose: isSwapped ? mat4.invert(pose) : pose,
    votes,
  }));
}
