import { rotationFromEuler } from '../../geometry/maths/euler.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import { parseTriple, type Arguments } from '../arguments.ts';

const LARGEST = 1e12;

/** Of the steps that write models in another format. */
export const PLACING_OPTIONS = {
  scale: { value: 'FACTOR', help: 'Scale about the origin' },
  rotate: { value: 'X,Y,Z', help: 'Then turn by these degrees: about X, then Z, then Y, as in the inspector' },
  move: { value: 'X,Y,Z', help: 'Then move by this much' },
  'sh-degree': { value: 'N', help: 'Keep spherical harmonics up to this degree, 0 to 3 (default 3)' },
};

function transformOf(args: Arguments<'scale' | 'rotate' | 'move'>): mat4.Mat4 {
  const scale = args.number('scale', { min: 1 / LARGEST, max: LARGEST }) ?? 1;
  const [degrees, offset] = (['rotate', 'move'] as const).map(
    (name) =>
      args.parsed(name, 'three numbers, X,Y,Z', (text) => parseTriple(text, { min: -LARGEST, max: LARGEST })) ??
      ([0, 0, 0] as const),
  );
  return mat4.compose(offset, rotationFromEuler(degrees), [scale, scale, scale]);
}

export const readPlacing = (
  args: Arguments<keyof typeof PLACING_OPTIONS>,
): { transform: mat4.Mat4; maxShDegree?: ShDegree } => ({
  transform: transformOf(args),
  maxShDegree: args.integer('sh-degree', { min: 0, max: 3 }) as ShDegree | undefined,
});
