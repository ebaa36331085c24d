/** A remesh as people ask for it, with lengths in millimetres. The engine takes `RemeshSettings`, in voxels. */
import { clamp } from '../maths/clamp.ts';
import { completeRemeshSettings, REMESH_RANGES, type RemeshRange, type RemeshSettings } from './remesh-settings.ts';

/** A number of voxels, or of millimetres with its unit, as in `'2mm'`. For `cut`, a bare number is a share of the height. */
export type RemeshLength = number | `${number}mm`;

export const LENGTH_NAMES = ['thickness', 'gap', 'offset', 'hollow', 'drain', 'cut'] as const;
export type LengthName = (typeof LENGTH_NAMES)[number];

export interface RemeshRequest extends Omit<RemeshSettings, LengthName>, Partial<Record<LengthName, RemeshLength>> {
  readonly thickness: RemeshLength;
  /** The result's longest side when it is printed, in millimetres. */
  readonly size?: number;
}

/** The source's size when it is printed, in millimetres. */
export interface PrintedSize {
  readonly longestSide: number;
  readonly height: number;
}

export const SIZE_RANGE = { min: 0.001, max: 1_000_000 };

/** Undefined unless it is a finite number followed by "mm". */
export function millimetresIn(length: unknown): number | undefined {
  const value = typeof length === 'string' && /^\S+mm$/.test(length) ? Number(length.slice(0, -2)) : NaN;
  return Number.isFinite(value) ? value : undefined;
}

export const usesMillimetres = (request: RemeshRequest): boolean =>
  LENGTH_NAMES.some((name) => typeof request[name] === 'string');

/** A wall in millimetres gets its holes in millimetres too: half as wide again, but over 4 mm only to match the wall. */
function usualDrain(hollow: RemeshLength | undefined): RemeshLength | undefined {
  const wall = millimetresIn(hollow) ?? 0;
  return wall > 0 ? `${Number(Math.max(wall, Math.min(1.5 * wall, 4)).toPrecision(9))}mm` : undefined;
}

/** As `completeRemeshSettings`. Whether a length in millimetres suits the grid is known only with the source. */
export function completeRemeshRequest({ size, ...asked }: Partial<RemeshRequest>): RemeshRequest {
  const given = { ...asked, drain: asked.drain ?? usualDrain(asked.hollow) };
  if (size !== undefined && !(typeof size === 'number' && size >= SIZE_RANGE.min && size <= SIZE_RANGE.max))
    throw new RangeError(`size must be from ${SIZE_RANGE.min} to ${SIZE_RANGE.max} millimetres, not ${size}`);
  const typed = LENGTH_NAMES.filter((name) => typeof given[name] === 'string');
  const standIns = typed.map((name) => {
    const value = millimetresIn(given[name]);
    if (value === undefined)
      throw new RangeError(`${name} must be a number or a length such as "2mm", not ${given[name]}`);
    if (value < 0 && name !== 'offset') throw new RangeError(`${name} cannot be negative`);
    return [name, value && REMESH_RANGES[name].max];
  });
  const settings = completeRemeshSettings({ ...given, ...Object.fromEntries(standIns) });
  const lengths = typed.filter((name) => settings[name]).map((name) => [name, given[name]]);
  return { ...settings, ...Object.fromEntries(lengths), ...(size !== undefined && { size }) };
}

const short = (value: number): number => Number(value.toPrecision(3));

/** Each length in voxels, or for the cut as a share, whether it is in range or not. */
function lengthsOf(request: RemeshRequest, { longestSide, height }: PrintedSize): [LengthName, number][] {
  return LENGTH_NAMES.flatMap((name) => {
    const [given, millimetres] = [request[name], millimetresIn(request[name])];
    const unit = name === 'cut' ? height : longestSide / request.resolution;
    // Rounding keeps a length that is exactly at its limit from falling a hair short of it.
    const value = millimetres === undefined ? given : Number((millimetres / unit).toPrecision(9));
    return typeof value === 'number' ? [[name, value]] : [];
  });
}

/** The least at which each of its lengths in millimetres spans enough voxels. */
export function leastResolution(request: RemeshRequest, printed: PrintedSize): number {
  const needs = lengthsOf(request, printed).map(([name, voxels]) => {
    const { min } = REMESH_RANGES[name];
    return typeof request[name] === 'string' && min > 0 ? Math.ceil((request.resolution * min) / voxels - 1e-6) : 0;
  });
  return Math.max(REMESH_RANGES.resolution.min, ...needs);
}

/** Throws a RangeError that says what to change, if a length in millimetres does not suit the grid. */
export function inVoxels(request: RemeshRequest, printed: PrintedSize): RemeshSettings {
  const lengths = lengthsOf(request, printed);
  const atSize = `on a print ${short(printed.longestSide)} mm long`;
  for (const [name, value] of lengths.filter(([each]) => typeof request[each] === 'string')) {
    const { min, max } = REMESH_RANGES[name];
    const subject = `${name} of ${millimetresIn(request[name])} mm`;
    if (name === 'cut' && value > max)
      throw new RangeError(`a ${subject} leaves too little of ${short(printed.height)} mm`);
    if (Math.abs(value) > max)
      throw new RangeError(`${subject} is ${short(Math.abs(value))} voxels ${atSize}, and the most is ${max}`);
    if (value < min)
      throw new RangeError(`${subject} needs a resolution of ${leastResolution(request, printed)} or more ${atSize}`);
  }
  return completeRemeshSettings({ ...request, ...Object.fromEntries(lengths) } as RemeshSettings);
}

/** The same shape on a coarser grid, as nearly as that grid allows. It refuses no length. */
export function inCoarserVoxels(request: RemeshRequest, printed: PrintedSize, resolution: number): RemeshSettings {
  const lengths = lengthsOf(request, printed).map(([name, value]) => {
    const { min, max, orZero }: RemeshRange = REMESH_RANGES[name];
    const scaled = name === 'cut' ? value : (value * resolution) / request.resolution;
    const least = name === 'thickness' ? Math.min(value, 1.75) : min;
    return [name, orZero && value === 0 ? 0 : clamp(scaled, Math.max(min, least), max)];
  });
  return completeRemeshSettings({ ...request, ...Object.fromEntries(lengths), resolution } as RemeshSettings);
}
