/** Joins parts into one. */
import { refuse } from '../../formats/format-error.ts';
import { forMovedVertices } from '../../geometry/looks/material.ts';
import { concatenated } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { mergedOrigin, mergeKind } from '../../geometry/meshes/merge-triangles.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { transformNormals } from '../../geometry/meshes/transform-normals.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Restructured } from './restructured.ts';

/** The attributes that a transform leaves as they are, besides the texture coordinates. */
const BYTES = ['colors', 'intensities', 'classes'] as const;

export const refuseToJoin = (): never => refuse('choose at least two parts that hold meshes');

/** The placements, whose primitives have one kind and the same attributes, as one primitive about `origin`. */
function merged(model: Model, placements: readonly Placement[], origin: Vec3): Omit<Primitive, 'material'> {
  const all = placements.map(({ primitive }) => model.primitives[primitive]);
  const [{ kind, normals, uvs }] = all;
  const bytesOf = (name: (typeof BYTES)[number]): Primitive['colors'] =>
    all[0][name] && concatenated(all.map((each) => each[name]!));
  const { mesh } = mergeKind({ ...model, placements }, kind, origin);
  return {
    ...mesh,
    kind,
    bounds: bounds.ofPositions(mesh.positions),
    normals:
      normals &&
      concatenated(
        all.map((each, i) => transformNormals(placements[i].modelFromPrimitive, each.normals) ?? each.normals!),
      ),
    uvs: uvs?.map((_, set) => concatenated(all.map((each) => each.uvs![set]))),
    ...Object.fromEntries(BYTES.map((name) => [name, bytesOf(name)])),
  };
}

/** The meshes of the wanted parts pass to `target`, as one primitive for each material. The other parts stay, if empty. */
export function joinParts(model: Model, isWanted: (part: PartId) => boolean, target: PartId): Restructured {
  const wanted = model.placements.filter(({ part }) => isWanted(part));
  if (new Set(wanted.map(({ part }) => part)).size < 2) refuseToJoin();
  const [primitives, materials] = [[...model.primitives], [...model.materials]];
  const groups = new Map<string, Placement[]>();
  for (const placement of wanted) {
    const { kind, material, normals, uvs } = primitives[placement.primitive];
    // Glass is as thick as its mesh is large.
    const size = materials[material].volume && mat4.meanScale(placement.modelFromPrimitive).toPrecision(6);
    const key = [
      kind,
      material,
      !!normals,
      uvs?.length,
      BYTES.map((name) => !!primitives[placement.primitive][name]),
      size,
    ].join();
    if (!groups.get(key)?.push(placement)) groups.set(key, [placement]);
  }
  const origin = mergedOrigin({ ...model, placements: wanted }, primitives[wanted[0].primitive].kind);
  const modelFromPrimitive = mat4.translation(origin);
  const joined = Array.from(groups.values(), (group): Placement => {
    const own = materials[primitives[group[0].primitive].material];
    const material = materials.push(forMovedVertices(own, group[0].modelFromPrimitive)) - 1;
    return {
      part: target,
      primitive: primitives.push({ ...merged(model, group, origin), material }) - 1,
      modelFromPrimitive,
    };
  });
  const placements = [...model.placements.filter(({ part }) => !isWanted(part)), ...joined];
  return {
    model: { ...model, primitives, materials, placements },
    newFromOld: [...model.parts.keys()],
    made: [target],
  };
}
