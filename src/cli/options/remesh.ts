import { APPEARANCES } from '../../geometry/looks/appearance.ts';
import type { UpAxis } from '../../geometry/models/model.ts';
import {
  DEFAULT_DRAIN,
  DEFAULT_REMESH_SETTINGS,
  REMESH_MODES,
  REMESH_RANGES,
  completeRemeshSettings,
  type RemeshSettings,
} from '../../geometry/meshes/remesh-settings.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { STANDING_ROTATIONS } from '../../scene/placement.ts';
import { parseTriple, type Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';

const DEFAULTS = DEFAULT_REMESH_SETTINGS;
const rangeOf = (name: keyof typeof REMESH_RANGES): string =>
  `${REMESH_RANGES[name].min} to ${REMESH_RANGES[name].max}`;

export const UP_AXES = Object.keys(STANDING_ROTATIONS) as UpAxis[];

export const REMESH_OPTIONS = {
  resolution: {
    value: 'N',
    help: `Voxels along the longest side, ${rangeOf('resolution')} (default ${DEFAULTS.resolution})`,
  },
  mode: { value: 'MODE', help: 'solid, the outer surface (the default); or shell, both sides of every surface' },
  thickness: {
    value: 'VOXELS',
    help: `Of a shell's wall or a solid's lone sheets, ${rangeOf('thickness')} (default ${DEFAULTS.thickness})`,
  },
  faces: { value: 'N', help: 'Simplify to at most this many triangles' },
  quads: { help: 'Write quads rather than triangles (.obj and .ply)' },
  appearance: {
    value: 'KIND',
    help: `What to keep of the source's look: ${APPEARANCES.join(', ')} (default auto); texture needs .glb`,
  },
  gap: { value: 'VOXELS', help: 'The widest hole or crack to close (default: chosen for each hole)' },
  offset: { value: 'VOXELS', help: `Move the surface outwards, ${rangeOf('offset')}` },
  hollow: { value: 'VOXELS', help: `Hollow the solid, leaving a wall of ${rangeOf('hollow')}` },
  drain: {
    value: 'VOXELS',
    help: `The width of its drain holes, ${rangeOf('drain')} (default ${DEFAULT_DRAIN}); 0 for none`,
  },
  cut: { value: 'SHARE', help: `Cut this share of the height off the bottom for a flat base, ${rangeOf('cut')}` },
  up: {
    value: 'AXIS',
    help: `Which way is up, for --cut and --drain: ${UP_AXES.join(', ')} (default: as the page stands it)`,
  },
  'min-part': {
    value: 'SHARE',
    help: 'Drop parts with less than this share of the largest volume; 1 keeps only that',
  },
  drop: { value: 'X,Y,Z', help: 'Drop the part nearest to this point; separate further points with ";"' },
};

function parsePoints(text: string): Vec3[] | undefined {
  const points = text.split(';').map((point) => parseTriple(point, { min: -1e15, max: 1e15 }));
  return points.every((point) => point !== undefined) ? points : undefined;
}

export function readRemeshSettings(args: Arguments<keyof typeof REMESH_OPTIONS>): RemeshSettings {
  const given = {
    resolution: args.integer('resolution', REMESH_RANGES.resolution),
    mode: args.choice('mode', REMESH_MODES),
    thickness: args.number('thickness', REMESH_RANGES.thickness),
    faces: args.integer('faces', REMESH_RANGES.faces),
    quads: args.has('quads'),
    appearance: args.choice('appearance', APPEARANCES),
    gap: args.number('gap', REMESH_RANGES.gap),
    offset: args.number('offset', REMESH_RANGES.offset),
    hollow: args.number('hollow', { ...REMESH_RANGES.hollow, min: 0 }),
    drain: args.number('drain', { ...REMESH_RANGES.drain, min: 0 }),
    cut: args.number('cut', REMESH_RANGES.cut),
    minPart: args.number('min-part', REMESH_RANGES.minPart),
    drop: args.parsed('drop', 'points such as "1,2,3;4,5,6"', parsePoints),
  };
  try {
    return completeRemeshSettings(given);
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(`--${error.message}`) : error;
  }
}
