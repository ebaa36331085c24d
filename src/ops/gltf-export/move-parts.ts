/** Writes the moves of parts into their nodes. */
import type { GLTF } from '@gltf-transform/core';
import { drivenNode, isMotion, parentsOf } from '../../formats/gltf/draft/hierarchy.ts';
import { listOf, targetsOf } from '../../formats/gltf/draft/indices.ts';
import { asNodes, fitsNode } from '../../formats/gltf/write-nodes.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { partState } from '../../geometry/models/arrange.ts';
import { NO_PART } from '../../geometry/models/parts.ts';
import type { FileParts, PartNodes } from './part-nodes.ts';
import { nodeFor } from './place.ts';

const NO_TRANSFORM = { matrix: undefined, translation: undefined, rotation: undefined, scale: undefined };

/** Adds the nodes that apply a transform to some children, and returns the outermost. */
const addHolder = (json: GLTF.IGLTF, transform: mat4.Mat4, children: number[]): number =>
  asNodes(transform).reduceRight<number[]>(
    (inner, each) => [json.nodes!.push({ ...nodeFor(each), children: inner }) - 1],
    children,
  )[0];

/** Adds a skin like this one, whose joints move as its own do and are then put through `transform`. */
function addMovedSkin(json: GLTF.IGLTF, skin: GLTF.ISkin, parents: readonly number[], transform?: mat4.Mat4): number {
  const nodes = json.nodes!;
  const needed = new Set(skin.joints);
  for (const node of needed) if (parents[node] >= 0) needed.add(parents[node]);
  const copyOf = new Map(Array.from(needed, (node, index) => [node, nodes.length + index]));
  for (const node of needed) {
    const { matrix, translation, rotation, scale } = nodes[node];
    const children = nodes[node].children?.flatMap((child) => copyOf.get(child) ?? []);
    nodes.push({ matrix, translation, rotation, scale, children: children?.length ? children : undefined });
  }
  const roots = [...needed].filter((node) => parents[node] < 0).map((node) => copyOf.get(node)!);
  json.scenes![json.scene!].nodes.push(addHolder(json, transform ?? mat4.IDENTITY, roots));
  for (const animation of listOf(json.animations) as GLTF.IAnimation[]) {
    // The channels that are added drive only the copies, and so add no more.
    for (const { sampler, target } of listOf(animation?.channels) as GLTF.IAnimationChannel[]) {
      const { node = -1, path } = drivenNode(target) ?? {};
      if (needed.has(node) && isMotion(path))
        animation.channels.push({ sampler, target: { node: copyOf.get(node), path: path as typeof target.path } });
    }
  }
  return json.skins!.push({ ...skin, skeleton: undefined, joints: skin.joints.map((joint) => copyOf.get(joint)!) }) - 1;
}

/**
 * A skinned mesh goes where its joints take it, but on screen it follows only the moves of its own part. Where the two
 * differ, it gets a skeleton of its own.
 */
function separateSkins(json: GLTF.IGLTF, { arrangement, isWanted }: FileParts, nodeOf: PartNodes): void {
  const movedOf = new Map(Array.from(nodeOf, ([id, node]) => [node, partState(arrangement, id).moved]));
  const [parents, added] = [parentsOf(json), new Map<string, number>()];
  for (const [id, index] of nodeOf) {
    const [node, moved] = [json.nodes![index], movedOf.get(index)];
    const skin = json.skins?.[node.skin ?? -1];
    if (!skin || !isWanted(id) || skin.joints.every((joint) => movedOf.get(joint) === moved)) continue;
    const key = `${node.skin} ${String(moved)}`;
    if (!added.has(key)) added.set(key, addMovedSkin(json, skin, parents, moved));
    node.skin = added.get(key);
  }
}

/**
 * A node takes its move into its own transform. One that a clip moves, or that would shear, gets a parent that holds the
 * move. `modelFromScene` is the frame of the file's roots.
 */
export function moveParts(json: GLTF.IGLTF, file: FileParts, nodeOf: PartNodes, modelFromScene: mat4.Mat4): void {
  const { parts, arrangement } = file;
  if (arrangement.states.every(({ moved }) => !moved)) return;
  separateSkins(json, file, nodeOf);
  const driven = new Set(
    targetsOf(json).flatMap((target) => (isMotion(drivenNode(target)?.path) ? drivenNode(target)!.node : [])),
  );
  const holders = new Map<number, number>();
  const count = json.nodes!.length;
  for (const [id, node] of nodeOf) {
    const { parent, modelFromPart } = parts[id];
    const { moved } = partState(arrangement, id);
    const above = parent === NO_PART ? undefined : partState(arrangement, parent).moved;
    if (!moved || moved === above) continue;
    const modelFromParent = parent === NO_PART ? modelFromScene : parts[parent].modelFromPart;
    const movedParentFromModel = mat4.multiply(
      mat4.invert(mat4.multiply(above ?? mat4.IDENTITY, modelFromParent)),
      moved,
    );
    const own = mat4.multiply(movedParentFromModel, modelFromPart);
    // Below a node that is scaled to nothing, there is nothing to see.
    if (!own.every(Number.isFinite)) continue;
    if (fitsNode(own) && !driven.has(node)) Object.assign(json.nodes![node], NO_TRANSFORM, nodeFor(own));
    else holders.set(node, addHolder(json, mat4.multiply(movedParentFromModel, modelFromParent), [node]));
  }
  const held = (node: number): number => holders.get(node) ?? node;
  for (const node of json.nodes!.slice(0, count)) node.children &&= node.children.map(held);
  for (const scene of json.scenes!) scene.nodes &&= scene.nodes.map(held);
}
