/** What moves in a model, and how. The model's own primitives and placements are its rest pose. */
import type { Bounds } from '../maths/bounds.ts';
import type { Mat4 } from '../maths/mat4.ts';
import type { Placement } from '../models/model.ts';
import type { PartId } from '../models/parts.ts';
import type { Vec3 } from '../maths/vec3.ts';

export const MAX_TIMELINE_SECONDS = 1e7;

/** The properties that a channel can drive. */
export interface NodeState {
  readonly translation: ArrayLike<number>;
  readonly rotation: ArrayLike<number>;
  readonly scale: ArrayLike<number>;
  /** Of morph targets. */
  readonly weights: ArrayLike<number>;
  /** One number. Zero hides what follows the node and its descendants. */
  readonly visible?: ArrayLike<number>;
}

export interface RigNode extends NodeState {
  /** An earlier node, or -1 for the model. */
  readonly parent: number;
  /** Stands in for translation, rotation and scale where no clip drives them. */
  readonly matrix?: Mat4;
  /** Absent for a node that is never drawn, such as a hidden joint. */
  readonly part?: PartId;
}

export interface Channel {
  readonly node: number;
  readonly property: keyof NodeState;
  readonly interpolation: 'step' | 'linear' | 'cubic';
  /** In seconds, never falling. */
  readonly times: Float32Array;
  /** By key. A cubic key is its incoming tangent, its value and its outgoing tangent. */
  readonly values: Float32Array;
}

export interface Clip {
  readonly name: string;
  readonly seconds: number;
  readonly channels: readonly Channel[];
}

export interface Follower {
  readonly node: number;
  readonly nodeFromPrimitive: Mat4;
  /** Joints move it, so it takes only its node's visibility, and `nodeFromPrimitive` leads straight to the model. */
  readonly skinned?: boolean;
}

/** A placement that follows a node. */
export interface Attachment extends Follower {
  readonly placement: number;
}

/** A placement that is hidden at rest, and so is none of the model's own, but which a clip may reveal. */
export interface Concealed extends Follower, Placement {}

/** A vertex's weights are not negative, and add up to 1, or to 0 for one that no joint moves. */
export interface Influences {
  readonly perVertex: number;
  readonly joints: Uint32Array;
  readonly weights: Float32Array;
}

export interface Joint {
  readonly node: number;
  readonly nodeFromBind: Mat4;
}

/** Offsets per vertex. */
export interface MorphTarget {
  readonly positions?: Float32Array;
  readonly normals?: Float32Array;
  /** Around the offsets of the positions. */
  readonly reach: Bounds;
}

/** Poses the vertices of a primitive: morphs them, skins them, and takes `origin` away. */
export interface Deformer {
  readonly primitive: number;
  /** The node whose weights mix the targets. */
  readonly node: number;
  /** Before any of that. */
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly targets: readonly MorphTarget[];
  readonly influences?: Influences;
  readonly joints: readonly Joint[];
  /** Around the vertices that each joint moves, and last around those that none does. */
  readonly jointBounds: readonly Bounds[];
  readonly origin: Vec3;
}

export interface Rig {
  readonly nodes: readonly RigNode[];
  /** At least one. */
  readonly clips: readonly Clip[];
  readonly attachments: readonly Attachment[];
  readonly concealed?: readonly Concealed[];
  readonly deformers: readonly Deformer[];
  /** Those of the model's lights that follow a node, each with its intensity while that is visible. */
  readonly lights: readonly { readonly light: number; readonly node: number; readonly intensity: number }[];
}

/** Clips that drive nothing in common are parts of one scene, as Blender writes them. They get a first clip that plays all. */
export function withJointClip(clips: readonly Clip[]): readonly Clip[] {
  const channels = clips.flatMap((clip) => clip.channels);
  const driven = new Set(channels.map(({ node, property }) => `${node} ${property}`));
  if (clips.length < 2 || driven.size < channels.length) return clips;
  const seconds = clips.reduce((longest, clip) => Math.max(longest, clip.seconds), 0);
  return [{ name: 'All clips', seconds, channels }, ...clips];
}

/** One rig for models that were joined, each with the place where its parts, primitives, placements and lights begin. */
export function joinRigs(
  models: readonly { rig?: Rig; parts: number; primitives: number; placements: number; lights: number }[],
): Rig | undefined {
  let nodeCount = 0;
  const rigs = models.flatMap(({ rig, parts, primitives, placements, lights: firstLight }): Rig[] => {
    if (!rig) return [];
    const first = nodeCount;
    nodeCount += rig.nodes.length;
    const shifted = <Item extends { node: number }>(item: Item): Item => ({ ...item, node: item.node + first });
    const nodes = rig.nodes.map((node) => ({
      ...node,
      parent: node.parent < 0 ? node.parent : node.parent + first,
      part: node.part === undefined ? undefined : node.part + parts,
    }));
    const clips = rig.clips.map((clip) => ({ ...clip, channels: clip.channels.map(shifted) }));
    const attachments = rig.attachments.map((each) => ({ ...shifted(each), placement: each.placement + placements }));
    const deformers = rig.deformers.map((each) => ({
      ...shifted(each),
      primitive: each.primitive + primitives,
      joints: each.joints.map(shifted),
    }));
    const lights = rig.lights.map((each) => ({ ...shifted(each), light: each.light + firstLight }));
    const concealed = rig.concealed?.map((each) => ({
      ...shifted(each),
      primitive: each.primitive + primitives,
      part: each.part + parts,
    }));
    return [{ nodes, clips, attachments, concealed, deformers, lights }];
  });
  if (rigs.length < 2) return rigs[0];
  return {
    nodes: rigs.flatMap((rig) => rig.nodes),
    clips: [withJointClip(rigs.map((rig) => rig.clips[0]))[0], ...rigs.flatMap((rig) => rig.clips)],
    attachments: rigs.flatMap((rig) => rig.attachments),
    concealed: rigs.flatMap((rig) => rig.concealed ?? []),
    deformers: rigs.flatMap((rig) => rig.deformers),
    lights: rigs.flatMap((rig) => rig.lights),
  };
}
