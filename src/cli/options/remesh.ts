import { APPEARANCES } from '../../geometry/looks/appearance.ts';
import type { UpAxis } from '../../geometry/models/model.ts';
import {
  DEFAULT_DRAIN,
  DEFAULT_REMESH_SETTINGS,
  REMESH_MODES,
  REMESH_RANGES,
  type RemeshRange,
} from '../../geometry/meshes/remesh-settings.ts';
import {
  completeRemeshRequest,
  millimetresIn,
  SIZE_RANGE,
  type LengthName,
  type RemeshLength,
  type RemeshRequest,
} from '../../geometry/meshes/remesh-request.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { STANDING_ROTATIONS } from '../../scene/placement.ts';
import { parseTriple, type Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';

const DEFAULTS = DEFAULT_REMESH_SETTINGS;
const rangeOf = (name: keyof typeof REMESH_RANGES): string =>
  `${REMESH_RANGES[name].min} to ${REMESH_RANGES[name].max}`;

export const UP_AXES = Object.keys(STANDING_ROTATIONS) as UpAxis[];

export const REMESH_OPTIONS = {
  size: { value: 'MM', help: 'Scale the result so that its longest side is this many millimetres' },
  resolution: {
    value: 'N',
    help: `Voxels along the longest side, ${rangeOf('resolution')} (default ${DEFAULTS.resolution})`,
  },
  mode: { value: 'MODE', help: 'solid, the outer surface (the default); or shell, both sides of every surface' },
  thickness: {
    value: 'LENGTH',
    help: `Of a shell's wall or a solid's lone sheets, ${rangeOf('thickness')} voxels (default ${DEFAULTS.thickness}). Any LENGTH may be in millimetres: 2mm`,
  },
  faces: { value: 'N', help: 'Simplify to at most this many triangles' },
  merge: { help: 'Merge flat regions, moving the surface by at most a tenth of a voxel' },
  quads: { help: 'Write quads rather than triangles (.obj and .ply)' },
  appearance: {
    value: 'KIND',
    help: `What to keep of the source's look: ${APPEARANCES.join(', ')} (default auto); texture needs .glb`,
  },
  gap: { value: 'LENGTH', help: 'The widest hole or crack to close (default: chosen for each hole)' },
  offset: { value: 'LENGTH', help: `Move the surface outwards, ${rangeOf('offset')} voxels` },
  hollow: { value: 'LENGTH', help: `Hollow the solid, leaving a wall of ${rangeOf('hollow')} voxels` },
  drain: {
    value: 'LENGTH',
    help: `The width of its drain holes, ${rangeOf('drain')} voxels (default ${DEFAULT_DRAIN}); 0 for none`,
  },
  'drain-at': {
    value: 'X,Y,Z',
    help: 'Put a drain hole at this point of the surface; separate further points with ";"',
  },
  cut: {
    value: 'SHARE',
    help: `Cut this share of the height off the bottom for a flat base, ${rangeOf('cut')}; or a length: 3mm`,
  },
  up: {
    value: 'AXIS',
    help: `Which way is up, for --cut and --drain: ${UP_AXES.join(', ')} (default: as the page stands it)`,
  },
  'min-part': {
    value: 'SHARE',
    help: 'Drop parts with less than this share of the largest volume; 1 keeps only that',
  },
  drop: { value: 'X,Y,Z', help: 'Drop the part nearest to this point; separate further points with ";"' },
  join: { help: 'Join the pieces that are left by struts' },
};

function parsePoints(text: string): Vec3[] | undefined {
  const points = text.split(';').map((point) => parseTriple(point, { min: -1e15, max: 1e15 }));
  return points.every((point) => point !== undefined) ? points : undefined;
}

export function readRemeshSettings(args: Arguments<keyof typeof REMESH_OPTIONS>): RemeshRequest {
  const length = (name: LengthName): RemeshLength | undefined => {
    const millimetres = millimetresIn(args.text(name));
    const range: RemeshRange = REMESH_RANGES[name];
    return millimetres === undefined
      ? args.number(name, range.orZero ? { ...range, min: 0 } : range)
      : `${millimetres}mm`;
  };
  const points = (name: 'drop' | 'drain-at'): Vec3[] | undefined =>
    args.parsed(name, 'points such as "1,2,3;4,5,6"', parsePoints);
  const given = {
    size: millimetresIn(args.text('size')) ?? args.number('size', SIZE_RANGE),
    resolution: args.integer('resolution', REMESH_RANGES.resolution),
    mode: args.choice('mode', REMESH_MODES),
    thickness: length('thickness'),
    faces: args.integer('faces', REMESH_RANGES.faces),
    quads: args.has('quads'),
    appearance: args.choice('appearance', APPEARANCES),
    gap: length('gap'),
    offset: length('offset'),
    hollow: length('hollow'),
    drain: length('drain'),
    drainAt: points('drain-at'),
    cut: length('cut'),
    merge: args.has('merge'),
    join: args.has('join'),
    minPart: args.number('min-part', REMESH_RANGES.minPart),
    drop: points('drop'),
  };
  try {
    return completeRemeshRequest(given);
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(`--${error.message.replace('drainAt', 'drain-at')}`) : error;
  }
}
