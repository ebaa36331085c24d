/** A primitive of a glTF with its triangles edited. Old vertices stay as they are stored, and new ones get every attribute. */
import type { GLTF } from '@gltf-transform/core';
import { Growable } from '../../../formats/bytes/growable.ts';
import { scaledMaterial } from '../../../formats/gltf/draft/glass.ts';
import { withOrigins, type DraftMeshes } from '../../../formats/gltf/draft/meshes.ts';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import * as vec3 from '../../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../../geometry/maths/vec3.ts';
import { reverseWinding } from '../../../geometry/meshes/merge-triangles.ts';
import { facingNormal, type NewCorner } from '../changes.ts';
import { Column, columnsIn, forNormals, nearestVertex, transformDirections, type Columns } from './columns.ts';
import { blendInfluences, skinMatrix, type VertexValues } from './influences.ts';

/** How a node puts its mesh into model space, at rest. */
export interface NodePose {
  readonly modelFromNode: mat4.Mat4;
  readonly morphWeights: readonly number[];
  /** By joint, if the node has a skin. */
  readonly modelFromBind?: readonly mat4.Mat4[];
  /** Nodes with the same number put equal vertices in the same place. */
  readonly frame: number;
}

/** A vertex whose place and motion all others at the same point take, so that no pose opens a crack between them. */
export interface Anchor {
  readonly primitive: EditedPrimitive;
  readonly vertex: number;
}

export interface PrimitiveSource {
  readonly stored: GLTF.IMeshPrimitive;
  /** The file's number for each vertex of the model's primitive. */
  readonly origins: Uint32Array;
  readonly pose: NodePose;
  /** What the edited points are relative to, in model space. */
  readonly origin: Vec3;
  /** If given, the primitive is stored in the coordinates of the edited points, in which these are its vertices. */
  readonly merged?: Float32Array;
}

const INFLUENCE = /^(JOINTS|WEIGHTS)_/;
const vectorOf = (values: readonly number[]): Vec3 => vec3.at(values, 0);

/** Square to the normal. Its sign turns with the normal, so that the texture's other axis keeps its direction. */
function tangentAcross(normal: Vec3, blend: readonly number[], side: number): number[] {
  const across = vec3.subtract(vectorOf(blend), vec3.scale(normal, vec3.dot(normal, vectorOf(blend))));
  return [...(vec3.length(across) > 1e-3 ? vec3.normalize(across) : vec3.squareTo(normal)[0]), side < 0 ? -1 : 1];
}

export class EditedPrimitive {
  /** Primitives with the same key can share an anchor. */
  readonly frameKey: string;
  /** Whether each new vertex is read back at exactly the point that it was made for. */
  isExact = true;
  readonly #meshes: DraftMeshes;
  readonly #source: PrimitiveSource;
  readonly #attributes: Columns;
  readonly #targets: readonly Columns[];
  readonly #modelFromStored: mat4.Mat4;
  readonly #modelFromBind: readonly mat4.Mat4[] | undefined;
  readonly #indices = new Growable(Uint32Array);
  readonly #added = new Map<string, number>();

  constructor(meshes: DraftMeshes, source: PrimitiveSource) {
    const { stored, origins, pose, origin, merged } = source;
    const columnsOf = (holder: Record<string, number>, isTarget: boolean): Columns =>
      Object.fromEntries(
        Object.entries(holder).map(([name, index]) => [name, new Column(meshes, name, index, origins, isTarget)]),
      );
    [this.#meshes, this.#source] = [meshes, source];
    this.#attributes = columnsOf(stored.attributes, false);
    this.#targets = (stored.targets ?? []).map((target) => columnsOf(target, true));
    this.#modelFromBind = this.#attributes.JOINTS_0 && pose.modelFromBind;
    this.#modelFromStored = merged ? mat4.translation(origin) : pose.modelFromNode;
    if (merged) {
      transformDirections(this.#attributes, this.#targets, pose.modelFromNode);
      this.#attributes.POSITION!.map((_, vertex) =>
        vec3.subtract(vec3.at(merged, vertex), this.#restShift(this.#targets.map((each) => each.POSITION?.at(vertex)))),
      );
    }
    const influences = columnsIn(this.#attributes).filter(([name]) => INFLUENCE.test(name));
    const layout = influences.map(([name, { like }]) => `${name} ${like.componentType}`).sort();
    this.frameKey = String([pose.frame, !!merged, layout]);
  }

  keep(vertices: Vec3): void {
    for (const vertex of vertices) this.#indices.push(vertex);
  }

  /** Adds a corner of a new face, and returns its vertex. `own` is the source's vertex at the same point, if it has one. */
  add(corner: NewCorner, anchor: Anchor | undefined, own: number | undefined): number {
    const values: VertexValues = {};
    for (const [name, column] of columnsIn(this.#attributes)) values[name] = column.blend(corner);
    const shifts = this.#targets.map((target): VertexValues =>
      Object.fromEntries(columnsIn(target).map(([name, column]) => [name, column.blend(corner)])),
    );
    const leader = own === undefined ? anchor : { primitive: this, vertex: own };
    if (leader) this.#follow(leader, values, shifts);
    else Object.assign(values, blendInfluences(this.#attributes, corner));
    const modelFromStored = this.#modelFromBind ? skinMatrix(values, this.#modelFromBind) : this.#modelFromStored;
    const storedFromModel = mat4.invert(modelFromStored);
    if (!leader) {
      const morphed = mat4.transformPoint(storedFromModel, vec3.add(corner.point, this.#source.origin));
      const position = vec3.subtract(morphed, this.#restShift(shifts.map(({ POSITION }) => POSITION)));
      values.POSITION = position.map(Math.fround);
    }
    if (own === undefined) this.isExact &&= this.#readsBackAs(vectorOf(values.POSITION), corner.point);
    const agreement = this.#shade(corner, values, shifts, forNormals(storedFromModel));

    const isAsItWas = own !== undefined && (!values.NORMAL || (!corner.normal && agreement > 0));
    const vertex = isAsItWas && corner.weights.includes(1) ? own : this.#append(values, shifts);
    this.#indices.push(vertex);
    return vertex;
  }

  /** Adds its accessors to the file. Returns undefined if it has no triangles left. */
  finish(): GLTF.IMeshPrimitive | undefined {
    const [meshes, { stored, merged, pose }, indices] = [this.#meshes, this.#source, this.#indices.values];
    if (!this.#modelFromBind && mat4.determinant(this.#modelFromStored) < 0) reverseWinding(indices);
    const used = withOrigins({ kind: 'triangles', positions: this.#attributes.POSITION!.list.values, indices });
    if (!used) return undefined;
    const written = (columns: Columns): Record<string, number> =>
      Object.fromEntries(columnsIn(columns).map(([name, column]) => [name, column.write(meshes, used.origins)]));
    return {
      ...structuredClone(stored),
      mode: undefined,
      material: merged ? scaledMaterial(meshes.draft.json, stored.material, pose.modelFromNode) : stored.material,
      indices: meshes.addIndices(used.indices),
      attributes: written(this.#attributes),
      targets: stored.targets && this.#targets.map(written),
    };
  }

  /** How far the morphs move a vertex at rest. */
  #restShift(shifts: readonly (readonly number[] | undefined)[]): Vec3 {
    const { morphWeights } = this.#source.pose;
    return shifts.reduce<Vec3>(
      (sum, shift, i) => (shift && morphWeights[i] ? vec3.add(sum, vec3.scale(vectorOf(shift), morphWeights[i])) : sum),
      [0, 0, 0],
    );
  }

  #follow({ primitive, vertex }: Anchor, values: VertexValues, shifts: readonly VertexValues[]): void {
    for (const name of Object.keys(values))
      if (name === 'POSITION' || INFLUENCE.test(name)) values[name] = primitive.#attributes[name]!.at(vertex);
    // Another node's morphs mean other things.
    if (primitive.#source.pose !== this.#source.pose) return;
    shifts.forEach((shift, i) => (shift.POSITION &&= primitive.#targets[i]?.POSITION?.at(vertex) ?? [0, 0, 0]));
  }

  #readsBackAs(position: Vec3, point: Vec3): boolean {
    if (this.#modelFromBind || this.#source.pose.morphWeights.some(Boolean)) return false;
    const read = vec3.subtract(mat4.transformPoint(this.#modelFromStored, position), this.#source.origin);
    return read.every((value, axis) => Math.fround(value) === point[axis]);
  }

  /** Sets the normal and the tangent. Returns how well that normal agrees with the source's, from -1 to 1. */
  #shade(corner: NewCorner, values: VertexValues, shifts: readonly VertexValues[], toStored: mat4.Mat4): number {
    if (!values.NORMAL && !values.TANGENT) return 1;
    const wanted = vec3.normalize(mat4.transformDirection(toStored, corner.normal ?? corner.facing));
    const blend = values.NORMAL ? vec3.normalize(vectorOf(values.NORMAL)) : wanted;
    const choices: Vec3[] = [corner.normal ? wanted : facingNormal(blend, wanted), wanted, blend, [0, 0, 1]];
    const normal = choices.find((each) => vec3.length(each) > 0.5)!;
    const agreement = vec3.dot(normal, blend);
    values.NORMAL &&= [...normal];
    for (const shift of shifts) shift.NORMAL &&= shift.NORMAL.map((value) => agreement * value);
    if (values.TANGENT) {
      const side = this.#attributes.TANGENT!.at(nearestVertex(corner))[3];
      values.TANGENT = tangentAcross(normal, values.TANGENT, agreement < 0 ? -side : side);
    }
    return agreement;
  }

  #append(values: VertexValues, shifts: readonly VertexValues[]): number {
    const key = String(Object.values(values).flat().map(Math.fround));
    if (!this.#added.has(key)) {
      this.#added.set(key, this.#attributes.POSITION!.list.length / 3);
      for (const [name, { list }] of columnsIn(this.#attributes)) list.append(values[name]);
      this.#targets.forEach((target, i) =>
        columnsIn(target).forEach(([name, { list }]) => list.append(shifts[i][name])),
      );
    }
    return this.#added.get(key)!;
  }
}
