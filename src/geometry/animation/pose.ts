/** A rig at one moment of a clip, by glTF's rules of interpolation. */
import * as bounds from '../maths/bounds.ts';
import { aimedBy, type Light } from '../looks/light.ts';
import * as mat4 from '../maths/mat4.ts';
import type { Mat4 } from '../maths/mat4.ts';
import type { Quat } from '../maths/quat.ts';
import type { Model } from '../models/model.ts';
import type { Attachment, Channel, Clip, Deformer, NodeState, Rig } from './rig.ts';
import * as vec3 from '../maths/vec3.ts';

/** By node. */
export interface Pose {
  readonly modelFromNode: readonly Mat4[];
  readonly weights: readonly ArrayLike<number>[];
  readonly hidden: readonly boolean[];
}

/** The rotation need not have length 1. One of zeros is no rotation. */
export function composeState({ translation, rotation, scale }: Omit<NodeState, 'weights'>): Mat4 {
  const length = Math.hypot(rotation[0], rotation[1], rotation[2], rotation[3]) || 1;
  const unit: Quat = [rotation[0] / length, rotation[1] / length, rotation[2] / length, rotation[3] / length];
  return mat4.compose(vec3.at(translation, 0), unit, vec3.at(scale, 0));
}

/** The last key at or before the time, or the first. */
function keyBefore(times: Float32Array, seconds: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= seconds) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** How much of each of two unit quaternions lies at a share of the shorter arc between them. */
function arcShares(from: Float32Array, to: Float32Array, share: number): [number, number] {
  const cosine = from.reduce((sum, part, i) => sum + part * to[i], 0);
  const [angle, sign] = [Math.acos(Math.min(1, Math.abs(cosine))), cosine < 0 ? -1 : 1];
  if (angle < 1e-4) return [1 - share, sign * share];
  return [Math.sin((1 - share) * angle) / Math.sin(angle), (sign * Math.sin(share * angle)) / Math.sin(angle)];
}

/** Before the first key and after the last, the value holds. */
function sample({ property, interpolation, times, values }: Channel, seconds: number): ArrayLike<number> {
  const rowsPerKey = interpolation === 'cubic' ? 3 : 1;
  const width = values.length / times.length / rowsPerKey;
  const row = (index: number): Float32Array => values.subarray(width * index, width * (index + 1));
  const key = keyBefore(times, seconds);
  const at = rowsPerKey * key + (rowsPerKey >> 1);
  const from = row(at);
  if (interpolation === 'step' || key === times.length - 1 || seconds <= times[key]) return from;
  const [to, span] = [row(at + rowsPerKey), times[key + 1] - times[key]];
  const t = (seconds - times[key]) / span;
  if (interpolation === 'linear') {
    const [a, b] = property === 'rotation' ? arcShares(from, to, t) : [1 - t, t];
    return Array.from(from, (value, i) => a * value + b * to[i]);
  }
  const [leaving, arriving, eased] = [row(at + 1), row(at + 2), t * t * (3 - 2 * t)];
  return Array.from(
    from,
    (value, i) => value + eased * (to[i] - value) + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]),
  );
}

export function poseAt({ nodes }: Rig, clip: Clip, seconds: number): Pose {
  const states = [...nodes];
  for (const channel of clip.channels) {
    states[channel.node] = { ...states[channel.node], [channel.property]: sample(channel, seconds) };
  }
  const modelFromNode: Mat4[] = [];
  const hidden: boolean[] = [];
  for (const state of states) {
    hidden.push(state.visible?.[0] === 0 || (state.parent >= 0 && hidden[state.parent]));
    const own = state.matrix ?? composeState(state);
    modelFromNode.push(state.parent < 0 ? own : mat4.multiply(modelFromNode[state.parent], own));
  }
  return { modelFromNode, hidden, weights: states.map(({ weights }) => weights) };
}

/** What is hidden shrinks to a point, so that every pose has the same placements. */
const collapsed = (matrix: Mat4): Mat4 => matrix.map((value, at) => (at < 12 ? 0 : value));

export function attachedMatrix({ node, nodeFromPrimitive, skinned }: Attachment, pose: Pose): Mat4 {
  const matrix = skinned ? nodeFromPrimitive : mat4.multiply(pose.modelFromNode[node], nodeFromPrimitive);
  return pose.hidden[node] ? collapsed(matrix) : matrix;
}

/** The model for playing its clips: it also places what they may reveal, hidden. */
export function withConcealed(model: Model): Model {
  const { rig, placements } = model;
  if (!rig?.concealed?.length) return model;
  const added = rig.concealed.map(({ part, primitive, modelFromPrimitive }) => ({
    part,
    primitive,
    modelFromPrimitive: collapsed(modelFromPrimitive),
  }));
  const attached = rig.concealed.map((each, i) => ({ ...each, placement: placements.length + i }));
  return {
    ...model,
    placements: [...placements, ...added],
    rig: { ...rig, attachments: [...rig.attachments, ...attached], concealed: [] },
  };
}

export function posedLights(rest: readonly Light[], rig: Rig, { modelFromNode, hidden }: Pose): Light[] {
  const lights = [...rest];
  for (const { light, node, intensity } of rig.lights)
    lights[light] = { ...rest[light], ...aimedBy(modelFromNode[node]), intensity: hidden[node] ? 0 : intensity };
  return lights;
}

/** From a deformer's own positions to its primitive's: for each joint, and last for the vertices that have none. */
export function jointMatrices({ joints, origin }: Deformer, { modelFromNode }: Pose): Mat4[] {
  const shift = mat4.translation(vec3.scale(origin, -1));
  const posed = joints.map(({ node, nodeFromBind }) => mat4.multiply(modelFromNode[node], nodeFromBind));
  return [...posed.map((matrix) => mat4.multiply(shift, matrix)), shift];
}

/** Holds the deformed primitive without looking at a vertex: each is a mean of points in its joints' boxes. */
export function deformedBounds(
  deformer: Deformer,
  pose: Pose,
  matrices = jointMatrices(deformer, pose),
): bounds.Bounds {
  let [lowered, raised]: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  deformer.targets.forEach(({ reach }, i) => {
    const weight = pose.weights[deformer.node][i];
    lowered = vec3.add(lowered, vec3.scale(weight < 0 ? reach.max : reach.min, weight));
    raised = vec3.add(raised, vec3.scale(weight < 0 ? reach.min : reach.max, weight));
  });
  return deformer.jointBounds
    .map(({ min, max }, i) =>
      bounds.transform({ min: vec3.add(min, lowered), max: vec3.add(max, raised) }, matrices[i]),
    )
    .reduce(bounds.union);
}
