import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { MAX_LIGHTS } from '../../geometry/looks/light.ts';
import type { Placement } from '../../geometry/models/model.ts';
import {
  withJointClip,
  type Attachment,
  type Clip,
  type Concealed,
  type Deformer,
  type Follower,
  type Influences,
  type Joint,
  type Rig,
  type RigNode,
} from '../../geometry/animation/rig.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Accessors } from './accessors.ts';
import { targetCount } from './clips.ts';
import { declaredLight, lightNodes } from './lights.ts';
import { isVisible, parentFromNode, restState, type NodeTree } from './nodes.ts';
import type { GltfParts } from './parts.ts';
import { morphedAttribute } from './primitives.ts';
import type { Gltf, GltfPrimitive } from './schema.ts';
import { boundsByJoint } from './skin.ts';

/** A primitive as it was made for the rest pose. */
export interface MadePrimitive {
  readonly source: GltfPrimitive;
  readonly node: number;
  readonly primitive: number;
  /** The file's vertices that it kept. */
  readonly vertices: Uint32Array;
  readonly hasNormals: boolean;
  readonly origin: Vec3;
  readonly skin?: { readonly joints: readonly Joint[]; readonly influences: Influences };
}

const NO_REACH: bounds.Bounds = { min: [0, 0, 0], max: [0, 0, 0] };

const finite = (values: Float32Array): Float32Array => values.map((value) => (Number.isFinite(value) ? value : 0));

/** Gathers what a file's clips can move while its scene is placed. What stands still is left out. */
export class RigBuilder {
  readonly #gltf: Gltf;
  readonly #accessors: Accessors;
  readonly #tree: NodeTree & GltfParts;
  readonly #clips: readonly Clip[];
  /** These sets, and the three lists, name the file's own nodes. */
  readonly #shown: ReadonlySet<number>;
  readonly #driven = new Set<number>();
  readonly #moving = new Set<number>();
  readonly #morphing = new Set<number>();
  readonly #attachments: Attachment[] = [];
  readonly #concealed: Concealed[] = [];
  readonly #deformers: Deformer[] = [];

  constructor(gltf: Gltf, accessors: Accessors, tree: NodeTree & GltfParts, clips: readonly Clip[]) {
    this.#gltf = gltf;
    this.#accessors = accessors;
    this.#tree = tree;
    this.#clips = clips;
    this.#shown = new Set(tree.shown);
    for (const { node, property } of clips.flatMap((clip) => clip.channels)) {
      (property === 'weights' ? this.#morphing : this.#driven).add(node);
    }
    for (const node of tree.parentsFirst) {
      if (this.#driven.has(node) || this.#moving.has(tree.parents[node])) this.#moving.add(node);
    }
  }

  /** Such a node cannot share its primitives with another. */
  morphs(node: number): boolean {
    return this.#morphing.has(node);
  }

  attach(placement: number, node: number, follower: () => Follower): void {
    if (this.#moving.has(node)) this.#attachments.push({ placement, ...follower() });
  }

  /** For a placement that is hidden at rest. */
  conceal(placement: Placement, follower: Follower): void {
    if (this.#moving.has(follower.node)) this.#concealed.push({ ...placement, ...follower });
  }

  /** Makes a deformer if a clip changes the primitive's shape. `charge` is told its size before it is made. */
  deform(made: MadePrimitive, restWeights: readonly number[], charge: (bytes: number) => void): void {
    const { source, node, primitive, vertices, hasNormals, origin, skin } = made;
    const morphs = this.morphs(node) && source.targets.length > 0;
    if (!morphs && !skin?.joints.some((joint) => this.#moving.has(joint.node))) return;
    const perVertex = skin?.influences.perVertex ?? 0;
    charge(vertices.length * (24 * (1 + (morphs ? source.targets.length : 0)) + 8 * perVertex));
    const base = (name: string): Float32Array =>
      finite(gather(morphedAttribute(this.#accessors, source, name, morphs ? [] : restWeights), 3, vertices));
    const count = this.#accessors.count(source.attributes.POSITION);
    const offsets = (accessor?: number): Float32Array | undefined =>
      accessor === undefined ? undefined : finite(gather(this.#accessors.floats(accessor, 3, count), 3, vertices));
    const targets = (morphs ? source.targets : []).map(({ POSITION, NORMAL }) => {
      const positions = offsets(POSITION);
      const reach = positions ? bounds.ofPositions(positions) : NO_REACH;
      return { positions, normals: hasNormals ? offsets(NORMAL) : undefined, reach };
    });
    const influences = skin && {
      perVertex,
      joints: gather(skin.influences.joints, perVertex, vertices),
      weights: gather(skin.influences.weights, perVertex, vertices),
    };
    const [positions, normals, joints] = [
      base('POSITION'),
      hasNormals ? base('NORMAL') : undefined,
      skin?.joints ?? [],
    ];
    const jointBounds = boundsByJoint(positions, influences, joints.length);
    this.#deformers.push({ primitive, node, positions, normals, targets, influences, joints, jointBounds, origin });
  }

  /** Nothing, if nothing that is shown moves. */
  finish(): Rig | undefined {
    const { parents, parentsFirst } = this.#tree;
    const lights = lightNodes(this.#gltf, this.#tree)
      .slice(0, MAX_LIGHTS)
      .flatMap((node, light) =>
        this.#moving.has(node)
          ? { light, node, intensity: Math.max(0, declaredLight(this.#gltf, node).intensity) }
          : [],
      );
    const users = [
      ...lights,
      ...this.#attachments,
      ...this.#concealed,
      ...this.#deformers,
      ...this.#deformers.flatMap(({ joints }) => joints),
    ];
    const needed = new Set(users.map(({ node }) => node));
    for (const node of needed) if (this.#moving.has(node) && parents[node] >= 0) needed.add(parents[node]);
    const kept = parentsFirst.filter((node) => needed.has(node));
    const places = new Map(kept.map((node, place) => [node, place]));
    const renumbered = <Item extends { node: number }>(item: Item): Item => ({ ...item, node: places.get(item.node)! });
    const clips = this.#clips
      .map((clip) => ({ ...clip, channels: clip.channels.filter(({ node }) => needed.has(node)).map(renumbered) }))
      .filter(({ channels }) => channels.length > 0);
    if (clips.length === 0) return undefined;
    return {
      nodes: kept.map((node) => this.#rigNode(node, places.get(parents[node]) ?? -1)),
      clips: withJointClip(clips),
      attachments: this.#attachments.map(renumbered),
      concealed: this.#concealed.map(renumbered),
      lights: lights.map(renumbered),
      deformers: this.#deformers.map((each) => ({ ...renumbered(each), joints: each.joints.map(renumbered) })),
    };
  }

  #rigNode(index: number, parent: number): RigNode {
    const node = this.#gltf.nodes[index];
    const given = node.weights ?? this.#gltf.meshes[node.mesh ?? -1]?.weights;
    const weights = Array.from({ length: targetCount(this.#gltf, index) }, (_, i) => given?.[i] ?? 0);
    const { parts, partOfNode } = this.#tree;
    const part = parts[partOfNode[index]].node === index ? partOfNode[index] : undefined;
    const state = { ...restState(node), weights, parent, part, visible: [Number(isVisible(node))] };
    if (this.#driven.has(index)) return state;
    if (this.#moving.has(index)) return { ...state, matrix: parentFromNode(node) };
    return { ...state, parent: -1, visible: [Number(this.#shown.has(index))], matrix: this.#tree.modelFromNode[index] };
  }
}
