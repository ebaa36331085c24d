import * as bounds from '../../geometry/maths/bounds.ts';
import { stepsOf, type BvhGeometry, type JoinedGeometry, type ShapeGeometry } from './geometry.ts';
import type { BvhInstance } from './instance.ts';

/** A joined element's index has its member above this many bits, as in `shaders/bvh/instance.wesl`. */
export const MEMBER_SHIFT = 21;
const MAX_MEMBERS = 2 ** (32 - MEMBER_SHIFT);

/** How many unfinished runs an instance is compared with. */
const OPEN_RUNS = 12;

interface Run {
  readonly first: number;
  readonly offsets: number[];
  size: number;
}

const known = new WeakMap<ShapeGeometry, JoinedGeometry>();

/** The same object as last time, if the members are the same. */
function joined(members: readonly ShapeGeometry[], offsets: readonly number[]): JoinedGeometry {
  const before = known.get(members[0]);
  if (before?.offsets.join() === offsets.join() && before.members.every((each, i) => each === members[i]))
    return before;
  const geometry = {
    kind: members[0].kind,
    members,
    offsets,
    elementCount: members.reduce((sum, member) => sum + member.elementCount, 0),
    bounds: members.map((member) => member.bounds).reduce(bounds.union),
  };
  known.set(members[0], geometry);
  return geometry;
}

const isRigid = ({ geometry, motion }: BvhInstance): boolean =>
  geometry.kind !== 'splats' && geometry.revision === undefined && stepsOf(geometry) === 1 && !motion;

const goTogether = (a: BvhInstance, b: BvhInstance): boolean =>
  a.worldFromGeometry[12] === b.worldFromGeometry[12] &&
  a.geometry.kind === b.geometry.kind &&
  a.object === b.object &&
  a.rays === b.rays &&
  !a.volume === !b.volume &&
  a.worldFromGeometry.every((value, i) => value === b.worldFromGeometry[i]);

/**
 * A model comes as a primitive for each material, and their boxes overlap, so that a ray would walk many trees through the
 * same space. This finds the runs of instances that can share one tree of at most `room` elements, by the index of their
 * first. A run may skip others. It joins no geometry that would then be stored twice.
 */
export function joinedRuns(instances: readonly BvhInstance[], room: number): Map<number, JoinedGeometry> {
  const uses = new Map<BvhGeometry | JoinedGeometry, number>();
  const tally = (geometry: BvhGeometry | JoinedGeometry): void =>
    void uses.set(geometry, (uses.get(geometry) ?? 0) + 1);
  const runs = new Map<number, JoinedGeometry>();
  if (instances.every(({ geometry }) => geometry === instances[0].geometry)) return runs;
  for (const { geometry } of instances) tally(geometry);

  const shared: Run[] = [];
  const open: Run[] = [];
  instances.forEach((instance, index) => {
    if (!isRigid(instance)) return;
    const { geometry } = instance;
    const at = open.findLastIndex(
      ({ first, size }) =>
        goTogether(instances[first], instance) &&
        index - first < MAX_MEMBERS &&
        size + geometry.elementCount <= Math.min(room, 2 ** MEMBER_SHIFT) &&
        uses.get(geometry) === uses.get(instances[first].geometry),
    );
    const run = at < 0 ? { first: index, offsets: [], size: 0 } : open.splice(at, 1)[0];
    run.size += geometry.elementCount;
    if (run.offsets.push(index - run.first) === 2) shared.push(run);
    if (open.push(run) > OPEN_RUNS) open.shift();
  });
  for (const { first, offsets } of shared) {
    const members = offsets.map((offset) => instances[first + offset].geometry as ShapeGeometry);
    runs.set(first, joined(members, offsets));
    tally(runs.get(first)!);
  }
  for (const [first, run] of runs) if (uses.get(run) !== uses.get(run.members[0])) runs.delete(first);
  return runs;
}
