import { morphed, skinned } from './deform.ts';
import type { Model } from '../models/model.ts';
import * as bounds from '../maths/bounds.ts';
import { lengthAt } from '../meshes/normals.ts';
import { attachedMatrix, deformedBounds, jointMatrices, poseAt, posedLights, withConcealed } from './pose.ts';

export interface Moment {
  /** An index into the rig's clips. */
  readonly clip: number;
  readonly seconds: number;
}

/** An animated model at one moment, as the GPU poses it: with loose bounds, and normals that are not of unit length. */
export function posedModel(model: Model, clip: number, seconds: number): Model {
  const rig = model.rig!;
  const pose = poseAt(rig, rig.clips[clip], seconds);
  const [primitives, placements] = [[...model.primitives], [...model.placements]];
  for (const deformer of rig.deformers) {
    const { primitive, node, targets, influences } = deformer;
    const posed = (name: 'positions' | 'normals'): Float32Array<ArrayBuffer> => {
      const mixed = morphed(deformer[name]!, pose.weights[node], (target) => targets[target]?.[name]);
      return Float32Array.from(skinned(mixed, name === 'positions' ? 1 : 0, influences, jointMatrices(deformer, pose)));
    };
    primitives[primitive] = {
      ...primitives[primitive],
      positions: posed('positions'),
      normals: deformer.normals && posed('normals'),
      bounds: deformedBounds(deformer, pose),
    };
  }
  for (const each of rig.attachments) {
    placements[each.placement] = { ...placements[each.placement], modelFromPrimitive: attachedMatrix(each, pose) };
  }
  return { ...model, primitives, placements };
}

/** What a model shows at one moment, as a model without a rig. One that lacks the clip is returned as it is. */
export function stillAt(model: Model, { clip, seconds }: Moment): Model {
  if (!model.rig?.clips[clip]) return model;
  const whole = withConcealed(model);
  const [rig, posed] = [whole.rig!, posedModel(whole, clip, seconds)];
  const pose = poseAt(rig, rig.clips[clip], seconds);
  const primitives = [...posed.primitives];
  for (const { primitive } of rig.deformers) {
    const { positions, normals } = primitives[primitive];
    for (let at = 0; normals && at < normals.length; at += 3) {
      const length = lengthAt(normals, at);
      for (let axis = 0; axis < 3; axis++)
        normals[at + axis] = length > 0 ? normals[at + axis] / length : Number(axis === 2);
    }
    primitives[primitive] = { ...primitives[primitive], bounds: bounds.ofPositions(positions) };
  }
  const hidden = new Set(rig.attachments.flatMap(({ node, placement }) => (pose.hidden[node] ? placement : [])));
  return {
    ...posed,
    primitives,
    placements: posed.placements.filter((_, placement) => !hidden.has(placement)),
    lights: model.lights && posedLights(model.lights, rig, pose),
    rig: undefined,
  };
}
