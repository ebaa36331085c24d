/** A USD stage has one timeline, which becomes one clip. */
// oxlint-disable-next-line no-restricted-imports -- to ask the composer for a transform
import { Object3D } from 'three';
import { checkCount, MAX_USD_JOINT_KEYS, MAX_USD_TRANSFORM_KEYS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import type { ObjectClip, ObjectTrack } from '../three-scene/rig.ts';
import type { Composer } from './composer.ts';
import { inheritedTarget, parentOf, type Fields } from './specs.ts';

type Samples = NonNullable<Fields['timeSamples']>;

const JOINT_PROPERTIES = [
  ['translations', 'position', 3],
  ['rotations', 'quaternion', 4],
  ['scales', 'scale', 3],
] as const;
/** Between two keys a rotation takes the shorter way, so angles are sampled at least this often. */
const MAX_STEP_DEGREES = 30;

const listOf = (value: unknown): number[] => (typeof value === 'number' ? [value] : Array.from(value as number[]));

function budgetOf(limit: number, things: string): (keys: number) => void {
  let used = 0;
  return (keys) => checkCount((used += keys), limit, things);
}

function jointTracks({ skeletons, specsByPath: specs }: Composer): ObjectTrack[] {
  const charge = budgetOf(MAX_USD_JOINT_KEYS, 'or more keys of joints');
  return Object.entries(skeletons).flatMap(([path, skeleton]) => {
    const source = inheritedTarget(specs, path, 'skel:animationSource');
    const names = (specs[`${source}.joints`]?.fields.default as string[] | undefined) ?? [];
    const bones = new Map(skeleton!.joints.map((name, i) => [name, skeleton!.skeleton.bones[i]]));
    return JOINT_PROPERTIES.flatMap(([attribute, property, width]) => {
      const { timeSamples, default: still } = specs[`${source}.${attribute}`]?.fields ?? {};
      const samples = timeSamples ?? (still ? { times: [0], values: [still] } : undefined);
      if (!samples) return [];
      charge(samples.times.length * names.length);
      return names.map((name, joint) => ({
        object: bones.get(name),
        property,
        times: samples.times,
        values: samples.values.flatMap((all) => listOf((all as number[]).slice(width * joint, width * (joint + 1)))),
      }));
    });
  });
}

/** Gives the value at each of the times that it is asked for, which must not fall. */
function sampler({ times, values }: Samples): (time: number) => number | number[] {
  let key = 0;
  return (time) => {
    while (times[key + 1] <= time) key++;
    const share = key + 1 < times.length ? Math.max(0, time - times[key]) / (times[key + 1] - times[key]) : 0;
    const to = listOf(values[key + 1] ?? values[key]);
    const mixed = listOf(values[key]).map((from, i) => from + share * (to[i] - from));
    return mixed.length === 1 ? mixed[0] : mixed;
  };
}

function keyTimes(operations: ReadonlyMap<string, Samples>, charge: (keys: number) => void): number[] {
  const all = new Set<number>();
  for (const [name, { times, values }] of operations) {
    for (const [key, time] of times.entries()) {
      const before = listOf(values[key - 1] ?? values[key]);
      const turns = name.startsWith('xformOp:rotate')
        ? listOf(values[key]).map((angle, i) => Math.abs(angle - before[i]))
        : [];
      const steps = Math.ceil(Math.max(0, ...turns) / MAX_STEP_DEGREES) || 1;
      charge(steps);
      all.add(time);
      for (let step = 1; step < steps; step++) all.add(time - ((time - times[key - 1]) * step) / steps);
    }
  }
  return [...all].sort((a, b) => a - b);
}

function transformTracks(
  composer: Composer,
  path: string,
  operations: ReadonlyMap<string, Samples>,
  times: number[],
): ObjectTrack[] {
  const [values, posed] = [composer._getAttributes(path), new Object3D()];
  const samplers = Array.from(operations, ([name, samples]) => [name, sampler(samples)] as const);
  const tracks = JOINT_PROPERTIES.map(([, property]) => ({
    object: composer.objects.get(path),
    property,
    times,
    values: [] as number[],
  }));
  for (const time of times) {
    for (const [name, sample] of samplers) values[name] = sample(time);
    composer.applyTransform(posed, composer.specsByPath[path]!.fields, values);
    for (const track of tracks) track.values.push(...posed[track.property].toArray());
  }
  return tracks;
}

export function clipsOf(composer: Composer, context: ReadContext): ObjectClip[] {
  const charge = budgetOf(MAX_USD_TRANSFORM_KEYS, 'or more keys of transforms');
  const moving = new Map<string, Map<string, Samples>>();
  for (const [path, spec] of Object.entries(composer.specsByPath)) {
    const [prim, samples] = [parentOf(path), spec!.fields.timeSamples];
    if (!samples || samples.times.length < 2 || !composer.objects.has(prim)) continue;
    const name = path.slice(prim.length + 1);
    if (name.startsWith('xformOp:')) moving.set(prim, (moving.get(prim) ?? new Map()).set(name, samples));
    else if (name === 'points' || name === 'visibility') context.warn(`The animation of its ${name} is not read.`);
  }
  const tracks = [
    ...jointTracks(composer),
    ...[...moving].flatMap(([path, operations]) =>
      transformTracks(composer, path, operations, keyTimes(operations, charge)),
    ),
  ];
  const { timeCodesPerSecond, framesPerSecond } = composer.specsByPath['/']!.fields;
  const perSecond = timeCodesPerSecond || framesPerSecond || 24;
  const timed = tracks.map((track) => ({ ...track, times: Array.from(track.times, (time) => time / perSecond) }));
  return timed.length > 0 ? [{ name: 'Animation', tracks: timed }] : [];
}
