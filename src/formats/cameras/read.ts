/** The `cameras.json` that 3D Gaussian Splatting trainers write. */
import { z } from 'zod';
import { TRAINER_NEAR, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { checkShape, readJson } from '../bytes/json.ts';
import { naming, refuse } from '../format-error.ts';
import { baseName } from '../source.ts';

/** Wide enough for a rotation typed with two decimals. */
const ROTATION_TOLERANCE = 0.03;

const side = z.number().int().positive();
const triple = z.tuple([z.number(), z.number(), z.number()]);
const entry = z.object({
  img_name: z.string().optional().catch(undefined),
  width: side,
  height: side,
  fx: z.number().positive(),
  fy: z.number().positive(),
  position: triple,
  /** Camera to world, by rows. */
  rotation: z.tuple([triple, triple, triple]),
});

/** With the name of the photo that it took. */
type ListedCamera = Camera & { readonly name?: string };

function toCamera({ img_name: name, position, rotation, ...lens }: z.infer<typeof entry>, index: number): ListedCamera {
  const [x, y, z] = [0, 1, 2].map((axis): vec3.Vec3 => [rotation[0][axis], rotation[1][axis], rotation[2][axis]]);
  const faults = [vec3.length(x) - 1, vec3.length(y) - 1, vec3.dot(x, y), vec3.distance(vec3.cross(x, y), z)];
  if (!faults.every((fault) => Math.abs(fault) <= ROTATION_TOLERANCE)) {
    refuse(`the "rotation" of camera ${index} is not a rotation: it scales, shears or mirrors`);
  }
  return { ...lens, name, worldFromView: mat4.fromColumns(x, y, z, position), near: TRAINER_NEAR };
}

/** In the file's order. Throws a FormatError. */
export function readCameras({ path, blob }: SourceFile): Promise<ListedCamera[]> {
  return naming(baseName(path), async () => {
    const entries = checkShape(await readJson(blob), z.array(entry), 'a list of cameras');
    return entries.length > 0 ? entries.map(toCamera) : refuse('it lists no cameras');
  });
}
