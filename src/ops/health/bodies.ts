import type { Bodies } from '../../geometry/health/findings.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import { mergedOrigin, mergeKind } from '../../geometry/meshes/merge-triangles.ts';
import type { Model } from '../../geometry/models/model.ts';

export interface PlacedBodies extends Bodies {
  /** What the positions are stored relative to, in model space. */
  readonly origin: Vec3;
}

/** Returns undefined unless the model's triangles are one primitive that can be checked as it is stored. */
export function storedBody(model: Model): PlacedBodies | undefined {
  const [only, ...others] = model.placements.filter(
    ({ primitive }) => model.primitives[primitive].kind === 'triangles',
  );
  const origin = others.length === 0 && mergedOrigin(model, 'triangles');
  if (!origin || mat4.translation(origin).some((value, i) => value !== only.modelFromPrimitive[i])) return undefined;
  const { positions, indices, bounds: box } = model.primitives[only.primitive];
  const [vertexStarts, faceStarts] = [positions, indices].map(({ length }) => [0, length / 3]);
  return { positions, indices, bounds: box, vertexStarts, faceStarts, origin };
}

export function mergeBodies(
  model: Model,
  bodies = splitBodies(model).map((body) => body.model.placements),
): PlacedBodies {
  const { mesh, origin } = mergeKind(
    { ...model, placements: bodies.flat() },
    'triangles',
    mergedOrigin(model, 'triangles'),
  );
  const [vertexStarts, faceStarts] = (['positions', 'indices'] as const).map((array) => {
    const starts = [0];
    for (const placements of bodies)
      starts.push(
        placements.reduce((end, each) => end + model.primitives[each.primitive][array].length / 3, starts.at(-1)!),
      );
    return starts;
  });
  return { ...mesh, bounds: bounds.ofPositions(mesh.positions), vertexStarts, faceStarts, origin };
}
