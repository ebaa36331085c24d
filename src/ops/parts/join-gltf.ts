/** Joins the meshes of a glTF's nodes within the file, with all their attributes. */
import type { GLTF } from '@gltf-transform/core';
import { refuse } from '../../formats/format-error.ts';
import { glassScale, scaledMaterial } from '../../formats/gltf/draft/glass.ts';
import { FLOAT, type DraftMeshes, type StoredPrimitive } from '../../formats/gltf/draft/meshes.ts';
import { walkNodes } from '../../formats/gltf/nodes.ts';
import { concatenated, gather } from '../../geometry/maths/arrays.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { mergeKind } from '../../geometry/meshes/merge-triangles.ts';
import { transformNormals } from '../../geometry/meshes/transform-normals.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { refuseToJoin } from './join.ts';

const MODES = { points: 0, lines: 1, triangles: undefined } as const;

interface Member {
  readonly stored: GLTF.IMeshPrimitive;
  readonly read: StoredPrimitive;
  readonly joinedFromOwn: mat4.Mat4;
}

function movedTangents(transform: mat4.Mat4, tangents: Float32Array): Float32Array {
  const handedness = mat4.determinant(transform) < 0 ? -1 : 1;
  for (let at = 0; at < tangents.length; at += 4) {
    tangents.set(
      vec3.normalize(mat4.transformDirection(transform, [tangents[at], tangents[at + 1], tangents[at + 2]])),
      at,
    );
    tangents[at + 3] *= handedness;
  }
  return tangents;
}

/** Members with the same key can be one primitive. */
function keyOf(json: GLTF.IGLTF, member: Member): string {
  const { attributes, material, extensions, extras } = member.stored;
  const layout = Object.entries(attributes).map(([name, index]) => {
    const { type, componentType, normalized } = json.accessors![index];
    return `${name} ${type} ${componentType} ${normalized}`;
  });
  return JSON.stringify([
    member.read.kind,
    material,
    extensions,
    extras,
    layout.sort(),
    glassScale(json, material, member.joinedFromOwn),
  ]);
}

function merged(meshes: DraftMeshes, members: readonly Member[]): GLTF.IMeshPrimitive {
  const { json } = meshes.draft;
  const [
    {
      stored,
      read: { kind },
    },
  ] = members;
  const primitives = members.map(({ read }) => read);
  const placements = members.map(({ joinedFromOwn }, primitive) => ({
    part: 0,
    primitive,
    modelFromPrimitive: joinedFromOwn,
  }));
  const { positions, indices } = mergeKind({ ...EMPTY_MODEL, primitives, placements }, kind, [0, 0, 0]).mesh;
  const moved: Record<string, ((member: Member) => Float32Array) | undefined> = {
    NORMAL: ({ read, joinedFromOwn }) => transformNormals(joinedFromOwn, read.normals) ?? read.normals!,
    TANGENT: ({ stored: { attributes }, read, joinedFromOwn }) =>
      movedTangents(joinedFromOwn, gather(meshes.accessors.floats(attributes.TANGENT, 4), 4, read.origins)),
  };
  const count = positions.length / 3;
  const attributes = Object.entries(stored.attributes).map(([name, index]) => {
    const like = json.accessors![index];
    const asFloats = { ...like, componentType: FLOAT, normalized: undefined } as const;
    if (name === 'POSITION') return [name, meshes.addVertices({ ...asFloats, min: [] }, positions, count)];
    const valuesOf = moved[name] ?? ((each: Member) => meshes.gather(each.stored.attributes[name], each.read.origins));
    const values = concatenated(members.map((each) => valuesOf(each) as Float32Array<ArrayBuffer>));
    return [name, meshes.addVertices(moved[name] ? asFloats : like, values, count)];
  });
  return {
    ...structuredClone(stored),
    mode: MODES[kind],
    material: scaledMaterial(json, stored.material, members[0].joinedFromOwn),
    attributes: Object.fromEntries(attributes) as Record<string, number>,
    indices: kind === 'points' ? undefined : meshes.addIndices(indices),
  };
}

/** The meshes of the wanted nodes pass to `target`, as one primitive for each material. Returns the nodes that had one. */
export function joinNodes(meshes: DraftMeshes, wanted: readonly number[], target: number): number[] {
  const {
    gltf,
    draft: { json },
  } = meshes;
  const nodes = json.nodes!;
  const givers = wanted.filter((node) => nodes[node].mesh !== undefined);
  if (givers.length < 2) refuseToJoin();
  const { skin } = nodes[givers[0]];
  if (givers.some((node) => nodes[node].skin !== skin))
    refuse('these parts are not all bent by the same skeleton, so one mesh cannot move as they do');
  if (givers.some((node) => json.meshes![nodes[node].mesh!].primitives.some(({ targets }) => targets?.length)))
    refuse('one of these parts has morph targets, which a joined mesh would lose');
  const { modelFromNode } = walkNodes(gltf);
  const joinedFromModel = mat4.invert(modelFromNode[target]);
  if (!joinedFromModel.every(Number.isFinite)) refuse('the first of these parts is scaled to nothing');

  const groups = new Map<string, Member[]>();
  for (const node of givers) {
    const mesh = nodes[node].mesh!;
    // A skinned mesh lies where its joints put it, whatever its node's transform.
    const joinedFromOwn = skin === undefined ? mat4.multiply(joinedFromModel, modelFromNode[node]) : mat4.IDENTITY;
    for (const [at, stored] of json.meshes![mesh].primitives.entries()) {
      const read = meshes.read(gltf.meshes[mesh].primitives[at]);
      if (!read) continue;
      const member = { stored, read, joinedFromOwn };
      const key = keyOf(json, member);
      if (!groups.get(key)?.push(member)) groups.set(key, [member]);
    }
  }
  const primitives = Array.from(groups.values(), (members) => merged(meshes, members));
  const { name, extras } = json.meshes![nodes[target].mesh ?? -1] ?? {};
  for (const node of givers) Object.assign(nodes[node], { mesh: undefined, skin: undefined });
  Object.assign(nodes[target], { skin, mesh: json.meshes!.push({ name, extras, primitives }) - 1 });
  return givers;
}
