/** What a node's edits make of a model's parts. The engine draws from an `Arrangement`, and ops work on `arrangedModel`. */
import { placedLight, type Light } from '../looks/light.ts';
import { overridden, type MaterialOverride } from '../looks/material-override.ts';
import * as mat4 from '../maths/mat4.ts';
import type { Mat4 } from '../maths/mat4.ts';
import type { Quat } from '../maths/quat.ts';
import type * as vec3 from '../maths/vec3.ts';
import type { Primitive } from '../meshes/mesh.ts';
import { explodeOffsets } from './explode.ts';
import type { Model, Placement } from './model.ts';
import { partsBelow, type InPart, type PartId } from './parts.ts';

/** Scales, rotates and then shifts, about the origin of the model. */
export interface PartMove {
  readonly position: vec3.Vec3;
  readonly rotation: Quat;
  readonly scale: vec3.Vec3;
}

/** A part's descendants inherit all of it. */
export interface PartEdit {
  readonly hidden?: boolean;
  readonly deleted?: boolean;
  /** It applies after the file's own transforms, and before the moves of the part's ancestors. In a clip it rides on the parent. */
  readonly move?: PartMove;
  /** Its factors replace those of the ancestors and of the node. */
  readonly material?: MaterialOverride;
}

export type PartEdits = Readonly<Record<PartId, PartEdit>>;

/** A node of the document is one of these. Edits of parts that the model lacks, and an unknown variant, do nothing. */
export interface ModelEdits {
  readonly parts?: PartEdits;
  /** At 1, the outermost parts are twice as far from the centre. */
  readonly explode?: number;
  /** The name of one of the model's variants. */
  readonly variant?: string;
  readonly material?: MaterialOverride;
}

export const hasMovedParts = ({ parts = {} }: ModelEdits): boolean => Object.values(parts).some(({ move }) => move);

export const hasRemovedParts = ({ parts = {} }: ModelEdits): boolean =>
  Object.values(parts).some(({ hidden, deleted }) => hidden || deleted);

export const withHiddenRevealed = (edits: ModelEdits): ModelEdits => ({
  ...edits,
  parts: Object.fromEntries(Object.entries(edits.parts ?? {}).map(([id, edit]) => [id, { ...edit, hidden: false }])),
});

/** All the edits that reach a part. */
export interface PartState {
  /** It is neither hidden nor deleted. */
  readonly shown: boolean;
  readonly deleted: boolean;
  /** The product of the moves. It is absent if there are none. */
  readonly moved?: Mat4;
  readonly material?: MaterialOverride;
}

export interface Arrangement {
  /** The first is that of the parts that no edit of a part reaches. Each edit adds one. */
  readonly states: readonly PartState[];
  /** By part, an index into `states`. */
  readonly stateOfPart: Uint32Array;
  /** A part is shifted by `amount` times its three `offsets`, before it is moved. The offsets of a model never change. */
  readonly explosion?: { readonly amount: number; readonly offsets: Float64Array };
  /** By primitive, the material that the chosen variant gives it in place of its own. */
  readonly variantMaterials?: Readonly<Record<number, number>>;
}

/** How a clip has moved a part's parent from where it is at rest. Returns undefined if it has not. */
export type Carried = (part: PartId) => Mat4 | undefined;

function matrixOf({ position, rotation, scale }: PartMove, posedFromRest: Mat4 | undefined): Mat4 {
  const atRest = mat4.compose(position, rotation, scale);
  return posedFromRest ? [posedFromRest, atRest, mat4.invert(posedFromRest)].reduce(mat4.multiply) : atRest;
}

function inherit(above: PartState, { hidden, deleted, material }: PartEdit, own: Mat4 | undefined): PartState {
  return {
    shown: above.shown && !hidden && !deleted,
    deleted: above.deleted || !!deleted,
    moved: own && above.moved ? mat4.multiply(above.moved, own) : (own ?? above.moved),
    material: material ? { ...above.material, ...material } : above.material,
  };
}

/** It writes each part's entry once, however the edited parts are nested. With `only`, all outside those parts are hidden. */
export function arrange(model: Model, edits: ModelEdits, only?: readonly PartId[], carried?: Carried): Arrangement {
  const { parts, variants } = model;
  const states: PartState[] = [{ shown: true, deleted: false, material: edits.material }];
  const stateOfPart = new Uint32Array(parts.length);
  // The edited parts whose subtrees have begun and not yet ended, with the innermost last.
  const open = [{ end: Infinity, state: 0 }];
  let filled = 0;
  const fillUpTo = (id: PartId): void => {
    for (;;) {
      const { end, state } = open.at(-1)!;
      stateOfPart.fill(state, filled, (filled = Math.min(end, id)));
      if (end > id) return;
      open.pop();
    }
  };
  // Keys that are whole numbers come in rising order.
  for (const key of Object.keys(edits.parts ?? {})) {
    const id = Number(key);
    if (!parts[id]) continue;
    fillUpTo(id);
    const edit = edits.parts![id];
    const own = edit.move && matrixOf(edit.move, carried?.(id));
    const state = states.push(inherit(states[open.at(-1)!.state], edit, own)) - 1;
    open.push({ end: parts[id].end, state });
  }
  fillUpTo(parts.length);
  if (only) {
    const count = states.length;
    for (let state = 0; state < count; state++) states.push({ ...states[state], shown: false });
    partsBelow(parts, only).forEach((isChosen, id) => (stateOfPart[id] += isChosen ? 0 : count));
  }
  return {
    states,
    stateOfPart,
    explosion: edits.explode ? { amount: edits.explode, offsets: explodeOffsets(model) } : undefined,
    variantMaterials: variants?.find(({ name }) => name === edits.variant)?.materials,
  };
}

export const partState = ({ states, stateOfPart }: Arrangement, part: PartId = 0): PartState =>
  states[stateOfPart[part]];

/** From where the file and the pose put a part's content to where it is shown. Returns undefined if it stays. */
export function arrangedFromModel(arrangement: Arrangement, part: PartId = 0): Mat4 | undefined {
  return arrangement.explosion ? arrangedMatrix(arrangement, part, mat4.IDENTITY) : partState(arrangement, part).moved;
}

/** This runs for every placement while the slider is dragged, so it makes only the one list. */
function shifted(matrix: Mat4, { amount, offsets }: NonNullable<Arrangement['explosion']>, at: number): Mat4 {
  const result = mat4.IDENTITY.slice();
  for (let i = 0; i < 12; i++) result[i] = matrix[i];
  for (let axis = 0; axis < 3; axis++) result[12 + axis] = matrix[12 + axis] + amount * offsets[at + axis];
  return result;
}

/** A part's transform, or that of its content, followed by the part's explosion and moves. */
export function arrangedMatrix(arrangement: Arrangement, part: PartId | undefined, modelFromOwn: Mat4): Mat4 {
  const [{ moved }, { explosion }] = [partState(arrangement, part), arrangement];
  const exploded = explosion ? shifted(modelFromOwn, explosion, 3 * (part ?? 0)) : modelFromOwn;
  return moved ? mat4.multiply(moved, exploded) : exploded;
}

/** The lights whose parts are shown, each where its part has been moved. */
export const arrangedLights = (arrangement: Arrangement, lights: readonly Light[]): Light[] =>
  lights
    .filter(({ part }) => partState(arrangement, part).shown)
    .map((light) => placedLight(light, arrangedMatrix(arrangement, light.part, mat4.IDENTITY)));

/** The placements with primitives of their own wherever their materials differ, and without any other primitives. */
function dressed(
  model: Model,
  arrangement: Arrangement,
  kept: readonly Placement[],
): Pick<Model, 'primitives' | 'placements' | 'materials'> {
  const [primitives, materials] = [[] as Primitive[], [...model.materials]];
  const [materialOf, primitiveOf] = [new Map<string, number>(), new Map<number, number>()];
  const looks = arrangement.states.map(({ material }) => JSON.stringify(material));
  const placements = kept.map((placement): Placement => {
    const { part, primitive, modelFromPrimitive } = placement;
    const source = model.primitives[primitive];
    let material = arrangement.variantMaterials?.[primitive] ?? source.material;
    const override = partState(arrangement, part).material;
    if (override) {
      const key = `${material} ${looks[arrangement.stateOfPart[part]]}`;
      if (!materialOf.has(key)) materialOf.set(key, materials.push(overridden(materials[material], override)) - 1);
      material = materialOf.get(key)!;
    }
    const key = material * model.primitives.length + primitive;
    if (!primitiveOf.has(key))
      primitiveOf.set(key, primitives.push(material === source.material ? source : { ...source, material }) - 1);
    return {
      part,
      primitive: primitiveOf.get(key)!,
      modelFromPrimitive: arrangedMatrix(arrangement, part, modelFromPrimitive),
    };
  });
  return { primitives, placements, materials };
}

/**
 * The model as its edits show it, or only some of its parts with their descendants. Parts keep their ids. With any edit
 * of parts it has no rig, so pose it first. Splats are packed, so their sets are left out but never moved.
 */
export function arrangedModel(model: Model, edits: ModelEdits, only?: readonly PartId[], carried?: Carried): Model {
  const arrangement = arrange(model, edits, only, carried);
  const { states, explosion, variantMaterials } = arrangement;
  if (states.length === 1 && !explosion && !variantMaterials) {
    const { material } = edits;
    return material ? { ...model, materials: model.materials.map((each) => overridden(each, material)) } : model;
  }
  const stays = ({ part }: InPart): boolean => partState(arrangement, part).shown;
  return {
    ...model,
    ...dressed(model, arrangement, model.placements.filter(stays)),
    parts: model.parts.map((part, id) => {
      const modelFromPart = arrangedMatrix(arrangement, id, part.modelFromPart);
      return modelFromPart === part.modelFromPart ? part : { ...part, modelFromPart };
    }),
    splats: model.splats.filter(stays),
    lights: model.lights && arrangedLights(arrangement, model.lights.filter(stays)),
    cameras: model.cameras
      ?.filter(stays)
      .map((camera) => ({ ...camera, modelFromView: arrangedMatrix(arrangement, camera.part, camera.modelFromView) })),
    variants: undefined,
    rig: undefined,
  };
}
