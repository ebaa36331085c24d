import * as mat4 from '../geometry/maths/mat4.ts';
import type { Transform } from './document.ts';

export const worldFromModel = ({ position, rotation, scale }: Transform): mat4.Mat4 =>
  mat4.compose(position, rotation, scale);
