/** The joints and weights of a skinned primitive's new vertices. */
import { FLOAT } from '../../../formats/gltf/draft/meshes.ts';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import type { NewCorner } from '../changes.ts';
import type { Columns } from './columns.ts';

/** By attribute name, the numbers of one vertex. */
export type VertexValues = Record<string, number[]>;

const UNSIGNED_BYTE = 5121;

function setsIn(holder: Readonly<Record<string, unknown>>): [joints: string, weights: string][] {
  const sets: [string, string][] = [];
  while (holder[`JOINTS_${sets.length}`] && holder[`WEIGHTS_${sets.length}`])
    sets.push([`JOINTS_${sets.length}`, `WEIGHTS_${sets.length}`]);
  return sets;
}

/** Adds up each joint's weight over the three vertices, and keeps as many of the heaviest as the primitive has room for. */
export function blendInfluences(columns: Columns, { vertices, weights: shares }: NewCorner): VertexValues {
  const [sets, sums] = [setsIn(columns), new Map<number, number>()];
  if (sets.length === 0) return {};
  for (const [jointsName, weightsName] of sets) {
    vertices.forEach((vertex, corner) => {
      const [joints, weights] = [columns[jointsName]!.at(vertex), columns[weightsName]!.at(vertex)];
      joints.forEach((joint, i) => sums.set(joint, (sums.get(joint) ?? 0) + shares[corner] * weights[i]));
    });
  }
  const heaviest = [...sums].filter(([, weight]) => weight > 0).sort((a, b) => b[1] - a[1]);
  const kept = heaviest.slice(0, 4 * sets.length);
  const total = kept.reduce((sum, [, weight]) => sum + weight, 0);
  const { componentType } = columns.WEIGHTS_0!.like;
  const whole = componentType === FLOAT ? 1 : componentType === UNSIGNED_BYTE ? 255 : 65_535;
  const weights = kept.map(([, weight]) => (whole === 1 ? weight / total : Math.floor((whole * weight) / total)));
  // Whole numbers must add up exactly.
  if (whole > 1 && kept.length > 0) weights[0] += whole - weights.reduce((sum, weight) => sum + weight);
  const four = (set: number, of: (at: number) => number): number[] =>
    [0, 1, 2, 3].map((i) => (weights[4 * set + i] > 0 ? of(4 * set + i) : 0));
  return Object.fromEntries(
    sets.flatMap(([jointsName, weightsName], set) => [
      [jointsName, four(set, (at) => kept[at][0])],
      [weightsName, four(set, (at) => weights[at])],
    ]),
  );
}

/** Where the joints take a vertex with these influences. One that has none stays where it is. */
export function skinMatrix(values: VertexValues, modelFromBind: readonly mat4.Mat4[]): mat4.Mat4 {
  const [matrix, sets] = [mat4.IDENTITY.map(() => 0), setsIn(values)];
  const total = sets.flatMap(([, weights]) => values[weights]).reduce((sum, weight) => sum + weight, 0);
  for (const [joints, weights] of sets) {
    values[weights].forEach((weight, i) => {
      if (weight > 0) modelFromBind[values[joints][i]].forEach((each, at) => (matrix[at] += (each * weight) / total));
    });
  }
  return total > 0 ? matrix : mat4.IDENTITY;
}
