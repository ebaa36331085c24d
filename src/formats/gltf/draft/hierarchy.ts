/** Questions about a draft's nodes, and the taking out of items that clips may point at. */
import type { GLTF } from '@gltf-transform/core';
import { extensionOf, itemsIn, keepUsed, listOf, targetsOf, type ListName } from './indices.ts';

export const POINTER_EXTENSION = 'KHR_animation_pointer';

/** It gives all up to the first index, the list's name, and that index. */
export const POINTER = /^((?:\/extensions\/\w+)?\/(\w+)\/)(\d+)/;

/** By node, or -1 for a root. */
export function parentsOf({ nodes = [] }: GLTF.IGLTF): number[] {
  const parents = nodes.map(() => -1);
  nodes.forEach(({ children = [] }, parent) => children.forEach((child) => (parents[child] = parent)));
  return parents;
}

export function pointerOf(target: GLTF.IAnimationChannelTarget | undefined): string {
  const pointer = extensionOf(target ?? {}, POINTER_EXTENSION)?.pointer;
  return typeof pointer === 'string' ? pointer : '';
}

/** The node that a channel drives, and which of its properties. */
export function drivenNode(
  target: GLTF.IAnimationChannelTarget | undefined,
): { node: number; path: string } | undefined {
  if (target?.node !== undefined) return { node: target.node, path: target.path };
  const [, node, path] = /^\/nodes\/(\d+)\/(.*)/.exec(pointerOf(target)) ?? [];
  return path === undefined ? undefined : { node: Number(node), path };
}

export const isMotion = (path: string | undefined): boolean => /^(translation|rotation|scale)$/.test(path ?? '');

/** Also takes out the samplers and the clips that are then left over. */
export function keepChannels(json: GLTF.IGLTF, stays: (target: GLTF.IAnimationChannelTarget) => boolean): void {
  const animations = (listOf(json.animations) as GLTF.IAnimation[]).filter((animation) => {
    const channels = (listOf(animation?.channels) as GLTF.IAnimationChannel[]).filter(
      (channel) => channel?.target && stays(channel.target),
    );
    if (channels.length === 0) return false;
    const samplers = keepUsed(
      animation.samplers,
      channels.map((channel) => [channel, 'sampler']),
    );
    return Object.assign(animation, { channels, samplers: samplers ?? [] });
  });
  json.animations = animations.length > 0 ? animations : undefined;
}

/** Has the clips' pointers follow the items of these lists through `change`. A channel goes if its item does. */
export function followingPointers(json: GLTF.IGLTF, lists: readonly ListName[], change: () => void): void {
  if (!targetsOf(json).some(pointerOf)) return change();
  const before = new Map<string, unknown[]>(lists.map((list) => [list, [...itemsIn(json, list)]]));
  change();
  const places = new Map(lists.flatMap((list) => itemsIn(json, list).map((item, index) => [item, index] as const)));
  keepChannels(json, (target) => {
    const [whole, start, list, index] = POINTER.exec(pointerOf(target)) ?? [];
    if (!before.has(list)) return true;
    const place = places.get(before.get(list)![Number(index)]);
    extensionOf(target, POINTER_EXTENSION)!.pointer = pointerOf(target).replace(whole!, `${start}${place}`);
    return place !== undefined;
  });
}

/** The clips that morph a node's mesh go on to morph the nodes that have its pieces. */
export function passMorphsOn(json: GLTF.IGLTF, piecesOf: ReadonlyMap<number, readonly number[]>): void {
  const morphed = (target: GLTF.IAnimationChannelTarget): number => {
    const driven = drivenNode(target);
    return driven?.path.startsWith('weights') ? driven.node : -1;
  };
  const retargeted = (target: GLTF.IAnimationChannelTarget, node: number): GLTF.IAnimationChannelTarget =>
    target.node === undefined
      ? { ...target, extensions: { [POINTER_EXTENSION]: { pointer: pointerOf(target).replace(/\d+/, String(node)) } } }
      : { ...target, node };
  for (const animation of json.animations ?? [])
    animation.channels = animation.channels.flatMap((channel) => [
      channel,
      ...(piecesOf.get(morphed(channel.target)) ?? []).map((node) => ({
        ...channel,
        target: retargeted(channel.target, node),
      })),
    ]);
  keepChannels(json, (target) => !piecesOf.has(morphed(target)) || json.nodes![morphed(target)].mesh !== undefined);
}

/** By node, the nearest at or above it that a clip moves or hides, or -1. Nodes with the same one keep together. */
export function leadersOf(json: GLTF.IGLTF): number[] {
  const driven = new Set(
    targetsOf(json)
      .map(drivenNode)
      .flatMap((each) => (each && !each.path.startsWith('weights') ? each.node : [])),
  );
  const parents = parentsOf(json);
  return parents.map((_, node) => {
    while (node >= 0 && !driven.has(node)) node = parents[node];
    return node;
  });
}
