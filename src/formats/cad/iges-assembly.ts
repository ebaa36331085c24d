/** Reads how the subfigures, groups and assemblies of solids in an IGES file hold and place its shapes. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import { decodeText } from '../bytes/encoding.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_CAD_PARTS, MAX_NESTING } from '../limits.ts';
import type { IgesEntities } from './iges-entities.ts';

const [MATRIX, SOLID_ASSEMBLY, SUBFIGURE, COLOR, INSTANCE, SOLID_INSTANCE] = [124, 184, 308, 314, 408, 430];
export const [GROUP, PROPERTY, NAME_FORM] = [402, 406, 15];
const GROUP_FORMS = [1, 7, 14, 15];
const BODIES = [186, 514];
const FACES = [108, 114, 118, 120, 122, 128, 140, 143, 144, 190, 192, 194, 196, 198, 510];
/** The standard's colours from 1 to 8, by a bit each for red, green and blue. */
const NUMBERED_COLORS = [0, 1, 2, 4, 3, 5, 6, 7];

/** One use of a shape, or of an entity that holds others. */
export interface IgesUse {
  readonly entity: number;
  readonly name: string;
  /** In millimetres. It leaves out a shape's own matrix, which the decoder applies. */
  readonly parentFromOwn: mat4.Mat4;
  /** For the shapes within it that have none. */
  readonly color?: vec3.Vec3;
  /** Absent for a shape. It does not list a holder's own faces. */
  readonly uses?: readonly IgesUse[];
  /** How many parts it stands for. */
  readonly count: number;
}

export interface IgesAssembly {
  readonly roots: readonly IgesUse[];
  /** Every entity that holds others, with the faces that make up one part of it. */
  readonly holders: ReadonlyMap<number, readonly number[]>;
  /** The solids, shells and faces that are used by themselves. */
  readonly shapes: ReadonlySet<number>;
}

/** A real number may have a D for its exponent. */
const numberOf = (value: string | undefined, absent = 0): number => (value ? Number(value.replace(/d/i, 'e')) : absent);

interface Listing {
  readonly members: readonly number[];
  /** Where the lists of associations and properties begin among the values. */
  readonly rest: number;
  readonly name?: string;
  readonly ownFromMember?: (index: number) => mat4.Mat4;
}

class AssemblyReader {
  readonly listings = new Map<number, Listing>();
  readonly holders = new Map<number, readonly number[]>();
  readonly shapes = new Set<number>();
  readonly #file: IgesEntities;
  readonly #unit: number;
  readonly #known = new Map<number, IgesUse | undefined>();

  constructor(file: IgesEntities) {
    this.#file = file;
    this.#unit = file.millimetresPerUnit;
    for (const entity of file.all) {
      const listing = this.#listingOf(entity);
      if (listing) this.listings.set(entity, listing);
    }
  }

  /** Returns undefined for an entity without any surface. */
  use(entity: number, depth = 0): IgesUse | undefined {
    if (depth > MAX_NESTING) refuse(`its assemblies hold themselves, or are more than ${MAX_NESTING} deep`);
    if (!this.#known.has(entity))
      this.#known.set(entity, this.listings.has(entity) ? this.#holder(entity, depth) : this.#shape(entity));
    return this.#known.get(entity);
  }

  #is(entity: number, ...types: number[]): boolean {
    return types.includes(this.#file.number(entity, 'type'));
  }

  #shape(entity: number): IgesUse | undefined {
    if (!this.#is(entity, ...BODIES, ...FACES)) return undefined;
    this.shapes.add(entity);
    const values = this.#file.values(entity);
    // The properties come last, so this spares knowing how many values each kind of shape has.
    const count = values.findLastIndex((value, at) => Number(value) === values.length - 1 - at && Number(value) > 0);
    return {
      entity,
      name: this.#nameOf(entity, count < 0 ? [] : values.slice(count + 1)),
      parentFromOwn: mat4.IDENTITY,
      count: 1,
    };
  }

  #holder(entity: number, depth: number): IgesUse | undefined {
    const { members, rest, name, ownFromMember } = this.listings.get(entity)!;
    const loose = ownFromMember ? [] : members.filter((member) => this.#is(member, ...FACES));
    const faces = loose.length > 1 ? loose : [];
    this.holders.set(entity, faces);
    const uses = members.flatMap((member, index): IgesUse | [] => {
      const use = faces.length > 0 && this.#is(member, ...FACES) ? undefined : this.use(member, depth + 1);
      if (!use) return [];
      return ownFromMember ? { ...use, parentFromOwn: mat4.multiply(ownFromMember(index), use.parentFromOwn) } : use;
    });
    if (uses.length + faces.length === 0) return undefined;
    const [parentFromOwn, color] = [this.#matrix(this.#file.number(entity, 'matrix')), this.#colorOf(entity)];
    // An instance is its subfigure once more, and is called as that is.
    if (this.#is(entity, INSTANCE, SOLID_INSTANCE))
      return {
        ...uses[0],
        parentFromOwn: mat4.multiply(parentFromOwn, uses[0].parentFromOwn),
        color: uses[0].color ?? color,
      };
    const count = uses.reduce((sum, use) => sum + use.count, 1);
    checkCount(count, MAX_CAD_PARTS, 'placed parts');
    const values = this.#file.values(entity);
    const properties = values.slice(rest + numberOf(values[rest]) + 2);
    return { entity, name: this.#nameOf(entity, properties, name), parentFromOwn, color, uses, count };
  }

  #listingOf(entity: number): Listing | undefined {
    const isGroup = this.#is(entity, GROUP) && GROUP_FORMS.includes(this.#file.number(entity, 'form'));
    if (!isGroup && !this.#is(entity, SOLID_ASSEMBLY, SUBFIGURE, INSTANCE, SOLID_INSTANCE)) return undefined;
    const values = this.#file.values(entity);
    if (this.#is(entity, SOLID_INSTANCE)) return { members: [Number(values[0])], rest: 1 };
    if (this.#is(entity, INSTANCE)) {
      const [x, y, z] = [1, 2, 3].map((at) => this.#unit * numberOf(values[at]));
      const scale = numberOf(values[4], 1);
      const placing = mat4.compose([x, y, z], [0, 0, 0, 1], [scale, scale, scale]);
      return { members: [Number(values[0])], rest: 5, ownFromMember: () => placing };
    }
    const start = this.#is(entity, SUBFIGURE) ? 3 : 1;
    const members = values.slice(start, start + Number(values[start - 1])).map(Number);
    const end = start + members.length;
    if (!this.#is(entity, SOLID_ASSEMBLY)) return { members, rest: end, name: isGroup ? undefined : values[1] };
    return { members, rest: end + members.length, ownFromMember: (index) => this.#matrix(Number(values[end + index])) };
  }

  /** A matrix may have a matrix of its own, which applies after it. */
  #matrix(entity: number, depth = 0): mat4.Mat4 {
    if (!this.#is(entity, MATRIX) || depth > MAX_NESTING) return mat4.IDENTITY;
    const rows = this.#file.values(entity).map((value) => numberOf(value));
    const column = (at: number): vec3.Vec3 => [rows[at], rows[4 + at], rows[8 + at]];
    const own = mat4.fromColumns(column(0), column(1), column(2), vec3.scale(column(3), this.#unit));
    return mat4.multiply(this.#matrix(this.#file.number(entity, 'matrix'), depth + 1), own);
  }

  #colorOf(entity: number): vec3.Vec3 | undefined {
    const given = this.#file.number(entity, 'color');
    const bits = NUMBERED_COLORS[given - 1];
    if (bits !== undefined) return [bits & 1, (bits >> 1) & 1, bits >> 2];
    if (!this.#is(-given, COLOR)) return undefined;
    const [red, green, blue] = this.#file.values(-given).map((percent) => linearFromSrgb(numberOf(percent) / 100));
    return [red || 0, green || 0, blue || 0];
  }

  #nameOf(entity: number, properties: readonly string[], own?: string): string {
    const named = properties
      .map(Number)
      .find((each) => this.#is(each, PROPERTY) && this.#file.number(each, 'form') === NAME_FORM);
    const name = (named && this.#file.values(named)[1]) || own || this.#file.text(entity, 'label');
    return decodeText(Uint8Array.from(name, (letter) => letter.charCodeAt(0))).trim();
  }
}

/** Returns undefined for a file in which no entity holds others. */
export function readAssembly(file: IgesEntities): IgesAssembly | undefined {
  const reader = new AssemblyReader(file);
  if (reader.listings.size === 0) return undefined;
  const held = new Set([...reader.listings.values()].flatMap(({ members }) => members));
  // A dependent entity exists only as a piece of another, as a face's surface does. A subfigure shows only where it is used.
  const isRoot = (entity: number): boolean =>
    !held.has(entity) &&
    Number(file.text(entity, 'status').slice(2, 4)) % 2 === 0 &&
    file.number(entity, 'type') !== SUBFIGURE;
  const roots = file.all.filter(isRoot).flatMap((entity) => reader.use(entity) ?? []);
  for (const entity of reader.listings.keys()) if (!reader.holders.has(entity)) reader.holders.set(entity, []);
  return { roots, holders: reader.holders, shapes: reader.shapes };
}
