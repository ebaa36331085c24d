/** A moved part rides on its parent, as a sword that was shifted in a hand still swings with the arm. */
import * as mat4 from '../maths/mat4.ts';
import type { Carried } from '../models/arrange.ts';
import type { Model } from '../models/model.ts';
import type { PartId } from '../models/parts.ts';
import { poseAt, type Pose } from './pose.ts';
import type { Moment } from './posed-model.ts';

/** Returns undefined for a model at rest. */
export function carriedAt({ parts, rig }: Model, moment: Moment | undefined): Carried | undefined {
  const clip = moment && rig?.clips[moment.clip];
  if (!rig || !clip) return undefined;
  const holds = (part: PartId, { node }: { node: number }): boolean => {
    const own = rig.nodes[node].part ?? -1;
    return own >= part && own < parts[part].end;
  };
  // A skinned mesh follows its joints and not its parent, so it rides only if they are moved along with it.
  const leavesJoints = (part: PartId): boolean =>
    rig.deformers.some((mesh) => holds(part, mesh) && !mesh.joints.every((joint) => holds(part, joint)));
  let posed: { pose: Pose; nodeOfPart: Map<PartId | undefined, number> } | undefined;
  return (part) => {
    posed ??= {
      pose: poseAt(rig, clip, moment.seconds),
      nodeOfPart: new Map(rig.nodes.map((each, node) => [each.part, node])),
    };
    const { parent } = parts[part];
    const node = posed.nodeOfPart.get(parent);
    if (node === undefined || leavesJoints(part)) return undefined;
    const posedFromRest = mat4.multiply(posed.pose.modelFromNode[node], mat4.invert(parts[parent].modelFromPart));
    // A clip may scale a parent to nothing.
    return mat4.invert(posedFromRest).every(Number.isFinite) ? posedFromRest : undefined;
  };
}
