import * as bounds from '../../geometry/bounds.ts';
import { stepsOf, type BvhGeometry, type JoinedGeometry, type ShapeGeometry } from './geometry.ts';
import type { BvhInstance } from './instance.ts';

/** A joined element's index has its member above this many bits, as in `shaders/bvh/instance.wesl`. */
export const MEMBER_SHIFT = 21;
const MAX_MEMBERS = 2 ** (32 - MEMBER_SHIFT);

const known = new WeakMap<ShapeGeometry, JoinedGeometry>();

/** The same object as last time, if the members are the same. */
function joined(members: readonly ShapeGeometry[]): JoinedGeometry {
  const before = known.get(members[0]);
  if (before?.members.length === members.length && before.members.every((each, i) => each === members[i]))
    return before;
  const geometry = {
    kind: members[0].kind,
    members,
    elementCount: members.reduce((sum, member) => sum + member.elementCount, 0),
    bounds: members.map((member) => member.bounds).reduce(bounds.union),
  };
  known.set(members[0], geometry);
  return geometry;
}

const isRigid = ({ geometry, motion }: BvhInstance): boolean =>
  geometry.kind !== 'splats' && geometry.revision === undefined && stepsOf(geometry) === 1 && !motion;

const goTogether = (a: BvhInstance, b: BvhInstance): boolean =>
  a.geometry.kind === b.geometry.kind &&
  a.object === b.object &&
  a.rays === b.rays &&
  !a.volume === !b.volume &&
  a.worldFromGeometry.every((value, i) => value === b.worldFromGeometry[i]);

/**
 * A model comes as a primitive for each material, and their boxes overlap, so that a ray would walk many trees through the
 * same space. This finds the runs of instances that can share one tree of at most `room` elements, by the index of their
 * first. It joins no geometry that would then be stored twice.
 */
export function joinedRuns(instances: readonly BvhInstance[], room: number): Map<number, JoinedGeometry> {
  const uses = new Map<BvhGeometry | JoinedGeometry, number>();
  const tally = (geometry: BvhGeometry | JoinedGeometry): void =>
    void uses.set(geometry, (uses.get(geometry) ?? 0) + 1);
  const runs = new Map<number, JoinedGeometry>();
  if (instances.every(({ geometry }) => geometry === instances[0].geometry)) return runs;
  for (const { geometry } of instances) tally(geometry);

  for (let first = 0, end = 1; first < instances.length; first = end++) {
    const head = instances[first];
    let size = head.geometry.elementCount;
    for (; end < Math.min(instances.length, first + MAX_MEMBERS) && isRigid(head); end++) {
      const next = instances[end];
      size += next.geometry.elementCount;
      const fits = size <= Math.min(room, 2 ** MEMBER_SHIFT) && uses.get(next.geometry) === uses.get(head.geometry);
      if (!(fits && isRigid(next) && goTogether(head, next))) break;
    }
    if (end - first < 2) continue;
    runs.set(first, joined(instances.slice(first, end).map(({ geometry }) => geometry as ShapeGeometry)));
    tally(runs.get(first)!);
  }
  for (const [first, run] of runs) if (uses.get(run) !== uses.get(run.members[0])) runs.delete(first);
  return runs;
}
