// oxlint-disable-next-line no-restricted-imports -- only the types of what the loaders return
import type { Object3D } from 'three';
import {
  MAX_TIMELINE_SECONDS,
  withJointClip,
  type Channel,
  type Clip,
  type Rig,
} from '../../geometry/animation/rig.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { quote } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';

/** Keys for a property of an object, by three.js's name for it. */
export interface ObjectTrack {
  readonly object: Object3D | undefined;
  readonly property: string;
  readonly times: ArrayLike<number>;
  readonly values: ArrayLike<number>;
}

export interface ObjectClip {
  readonly name: string;
  readonly tracks: readonly ObjectTrack[];
}

const PROPERTIES = new Map<string, [Channel['property'], width: number]>([
  ['position', ['translation', 3]],
  ['quaternion', ['rotation', 4]],
  ['scale', ['scale', 3]],
]);

/** It starts at its first key. Returns undefined if a key is no number, or out of order. */
function clipOf({ name, tracks }: ObjectClip, nodeOf: ReadonlyMap<Object3D, number>): Clip | undefined {
  const start = tracks.reduce((earliest, { times }) => Math.min(earliest, times[0]), Infinity);
  const channels: Channel[] = [];
  for (const track of tracks) {
    const [node, [property, width = 0] = []] = [
      track.object && nodeOf.get(track.object),
      PROPERTIES.get(track.property),
    ];
    if (node === undefined || !property) continue;
    const [times, values] = [Float32Array.from(track.times, (time) => time - start), Float32Array.from(track.values)];
    const isInOrder = times.every((time, key) => time >= (times[key - 1] ?? 0) && time <= MAX_TIMELINE_SECONDS);
    if (!isInOrder || values.length !== width * times.length || !values.every(Number.isFinite)) return undefined;
    if (times.length > 0) channels.push({ node, property, interpolation: 'linear', times, values });
  }
  return { name, channels, seconds: channels.reduce((longest, { times }) => Math.max(longest, times.at(-1)!), 0) };
}

/** `nodeOf` lists parents first. Returns undefined if nothing that is shown moves. */
export function rigOf(
  nodeOf: ReadonlyMap<Object3D, number>,
  partOf: ReadonlyMap<Object3D, PartId>,
  given: readonly ObjectClip[],
  candidates: Pick<Rig, 'attachments' | 'deformers'>,
  context: ReadContext,
): Rig | undefined {
  const clips = given.flatMap((each) => {
    const clip = clipOf(each, nodeOf);
    if (!clip) context.warn(`The clip ${quote(each.name)} is damaged, and is left out.`);
    return clip?.channels.length ? clip : [];
  });
  const moving = new Set(clips.flatMap(({ channels }) => channels.map(({ node }) => node)));
  const nodes = Array.from(nodeOf, ([object, node]) => ({
    parent: (object.parent ? nodeOf.get(object.parent) : undefined) ?? -1,
    part: partOf.get(object),
    translation: object.position.toArray(),
    rotation: object.quaternion.toArray(),
    scale: object.scale.toArray(),
    weights: [],
    matrix: moving.has(node) ? undefined : object.matrix.elements,
  }));
  for (const [node, { parent }] of nodes.entries()) if (moving.has(parent)) moving.add(node);
  const attachments = candidates.attachments.filter(({ node }) => moving.has(node));
  const deformers = candidates.deformers.filter(({ joints }) => joints.some(({ node }) => moving.has(node)));
  if (attachments.length + deformers.length === 0) return undefined;
  return { nodes, clips: withJointClip(clips), attachments, deformers, lights: [] };
}
