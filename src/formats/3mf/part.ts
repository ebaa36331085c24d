/** One model part of a 3MF package: the core specification, with the materials, production and boolean extensions. */
import type { Wrap } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { Growable } from '../bytes/growable.ts';
import { quote, refuse } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';
import { lackingExtensions } from './extensions.ts';
import type { Volume } from './slicer-settings.ts';
import { UNITS } from './units.ts';
import { underAnyPrefix, visitTags, type Attributes } from './xml.ts';

/** A build item, a component, or an operand of a boolean shape. */
export interface ObjectUse {
  readonly id: number;
  /** Of the part that holds the object, if it is another. */
  readonly path: string | undefined;
  readonly transform: mat4.Mat4;
}

const OPERATIONS = ['union', 'difference', 'intersection'] as const;

export type Operation = (typeof OPERATIONS)[number];

export interface PartObject {
  readonly name: string | undefined;
  /** `model`, `surface`, `support`, `solidsupport` or `other`. */
  readonly type: string;
  /** The first operand is the base, to which the others are applied in turn. */
  boolean?: { readonly operation: Operation; readonly operands: ObjectUse[] };
  /** Cura and Slic3r keep these marks in the model itself. A guide only steers the slicer. */
  isGuide?: boolean;
  readonly volumes: Volume[];
  readonly positions: Growable<Float64Array<ArrayBuffer>>;
  readonly indices: Growable<Uint32Array<ArrayBuffer>>;
  /** For each triangle, the id of a property group and each corner's index in it. It ends with the last that has one. */
  readonly properties: Growable<Uint32Array<ArrayBuffer>>;
  readonly components: ObjectUse[];
}

export type PropertyGroup =
  /** Each is 0xRRGGBB. */
  | { readonly kind: 'colors'; readonly values: number[] }
  /** u and v in turn, with v = 0 at the top. */
  | { readonly kind: 'texture'; readonly texture: number; readonly values: number[] }
  /** For each entry, an index into every layer's group. */
  | { readonly kind: 'layers'; readonly groups: number[]; readonly values: number[][] };

export interface PartTexture {
  readonly path: string;
  readonly wrap: readonly [Wrap, Wrap];
  readonly filter: 'linear' | 'nearest';
}

export interface Part {
  millimetresPerUnit: number;
  readonly objects: Map<number, PartObject>;
  readonly groups: Map<number, PropertyGroup>;
  readonly textures: Map<number, PartTexture>;
  readonly build: ObjectUse[];
  /** Of the model itself, by name. */
  readonly metadata: Map<string, string>;
}

export interface PartContext extends ReadContext {
  /** Is told why the shapes would come out wrong. It refuses the file, unless a stored scene depends on it. */
  readonly reject: (reason: string) => void;
  /** Supports, modifiers and negative parts are read as solids too. */
  readonly takesAll?: boolean;
}

export const NO_GROUP = 0xffffffff;
const UNREADABLE_COLOR = 0xcccccc;
const CURA_GUIDE = /^cura:(anti_overhang|cutting|infill|support)_mesh$/;

/** Some programs write their locale's decimal comma. */
const decimal = (text = ''): number => parseFloat(text.replace(',', '.'));
const words = (text = ''): string[] => text.trim().split(/\s+/);
const wrapOf = (style = 'wrap'): Wrap =>
  style === 'wrap' ? 'repeat' : style === 'mirror' ? 'mirror-repeat' : 'clamp-to-edge';

function index(attributes: Attributes, name: string, fallback?: number): number {
  const text = attributes[name];
  const value = text ? Number(text) : fallback;
  if (value === undefined || value !== value >>> 0) refuse(`${name} must be a whole number, not ${quote(text ?? '')}`);
  return value;
}

function colorOf(text = ''): number {
  const digits = /^\s*#([\da-f]{6})/i.exec(text)?.[1];
  return digits ? parseInt(digits, 16) : UNREADABLE_COLOR;
}

function objectUseOf(attributes: Attributes): ObjectUse {
  const text = attributes.transform || '1 0 0 0 1 0 0 0 1 0 0 0';
  const m = words(text).map(decimal);
  if (m.length !== 12 || !m.every((value) => Math.abs(value) < 1e30))
    refuse(`a transform must be twelve numbers, not ${quote(text)}`);
  const [x, y, z, origin] = [0, 3, 6, 9].map((at) => [m[at], m[at + 1], m[at + 2]] as const);
  return {
    id: index(attributes, 'objectid'),
    path: underAnyPrefix(attributes, 'path'),
    transform: mat4.fromColumns(x, y, z, origin),
  };
}

function groupOf(name: string, attributes: Attributes): PropertyGroup | undefined {
  if (name === 'basematerials' || name === 'colorgroup') return { kind: 'colors', values: [] };
  if (name === 'texture2dgroup') return { kind: 'texture', texture: index(attributes, 'texid'), values: [] };
  if (name !== 'multiproperties') return undefined;
  return { kind: 'layers', groups: words(attributes.pids).map(Number), values: [] };
}

function addToGroup(group: PropertyGroup, name: string, attributes: Attributes): void {
  if (group.kind === 'colors' && (name === 'base' || name === 'color'))
    group.values.push(colorOf(attributes.displaycolor ?? attributes.color));
  else if (group.kind === 'texture' && name === 'tex2coord')
    group.values.push(decimal(attributes.u) || 0, 1 - (decimal(attributes.v) || 0));
  else if (group.kind === 'layers' && name === 'multi') group.values.push(words(attributes.pindices).map(Number));
}

/** The object being read, with the property that its triangles have unless they name their own. */
interface OpenObject extends PartObject {
  readonly group: number;
  readonly entry: number;
}

function addToObject(object: OpenObject, name: string, attributes: Attributes, context: PartContext): void {
  if (name === 'vertex') {
    object.positions.push(decimal(attributes.x));
    object.positions.push(decimal(attributes.y));
    object.positions.push(decimal(attributes.z));
  } else if (name === 'triangle') {
    for (const corner of ['v1', 'v2', 'v3']) object.indices.push(index(attributes, corner));
    const group = index(attributes, 'pid', object.group);
    if (group === NO_GROUP) return;
    const first = index(attributes, 'p1', group === object.group ? object.entry : 0);
    object.properties.padTo(4 * (object.indices.length / 3 - 1), NO_GROUP);
    object.properties.append([group, first, index(attributes, 'p2', first), index(attributes, 'p3', first)]);
  } else if (name === 'component') {
    object.components.push(objectUseOf(attributes));
  } else if (name === 'booleanshape') {
    const { operation: given = 'union' } = attributes;
    const operation = OPERATIONS.find((each) => each === given);
    if (!operation) context.reject(`the boolean operation ${quote(given)} is unknown`);
    object.boolean = { operation: operation ?? 'union', operands: [objectUseOf(attributes)] };
  } else if (name === 'boolean') {
    object.boolean?.operands.push(objectUseOf(attributes));
  } else if (name === 'volume' && attributes.ts) {
    const range = [index(attributes, 'ts'), index(attributes, 'te')] as const;
    object.volumes.push({ range, role: attributes.modifier === '1' ? 'guide' : 'solid' });
  }
}

export async function readPart(file: SourceFile, context: PartContext): Promise<Part> {
  const part: Part = {
    millimetresPerUnit: 1,
    objects: new Map(),
    groups: new Map(),
    textures: new Map(),
    build: [],
    metadata: new Map(),
  };
  let object: OpenObject | undefined;
  let group: PropertyGroup | undefined;
  const open = (name: string, attributes: Attributes): void => {
    if (name === 'beamlattice') context.warn('Beam lattices are left out.');
    if (object) return addToObject(object, name, attributes, context);
    const begun = groupOf(name, attributes);
    if (begun) {
      part.groups.set(index(attributes, 'id'), (group = begun));
    } else if (name === 'model') {
      const lacking = lackingExtensions(attributes).join(' and ');
      if (lacking) context.reject(`it requires the 3MF extension ${lacking}, which Tessera does not read`);
      const unit = attributes.unit?.toLowerCase() ?? 'millimeter';
      if (!UNITS.has(unit)) context.warn(`The unit ${quote(unit)} is unknown, and is taken to be the millimetre.`);
      part.millimetresPerUnit = UNITS.get(unit) ?? 1;
    } else if (name === 'object') {
      if (underAnyPrefix(attributes, 'meshresolution') === 'lowres')
        context.warn('The slice extension is not read, so sliced objects have only their coarser meshes.');
      object = {
        name: attributes.name || undefined,
        type: attributes.type ?? 'model',
        volumes: [],
        positions: new Growable(Float64Array),
        indices: new Growable(Uint32Array),
        properties: new Growable(Uint32Array),
        components: [],
        group: index(attributes, 'pid', NO_GROUP),
        entry: index(attributes, 'pindex', 0),
      };
      part.objects.set(index(attributes, 'id'), object);
    } else if (name === 'texture2d') {
      part.textures.set(index(attributes, 'id'), {
        path: attributes.path ?? '',
        wrap: [wrapOf(attributes.tilestyleu), wrapOf(attributes.tilestylev)],
        filter: attributes.filter === 'nearest' ? 'nearest' : 'linear',
      });
    } else if (name === 'item') {
      part.build.push(objectUseOf(attributes));
    } else if (group) {
      addToGroup(group, name, attributes);
    }
  };
  const close = (name: string): void => {
    if (name === 'object') object = undefined;
  };
  const metadata = (name: string, text: string): void => {
    if (!object) part.metadata.set(name, text);
    else if (CURA_GUIDE.test(name) && /^true$/i.test(text)) object.isGuide = true;
  };
  await visitTags(file, { open, close, metadata }, context);
  return part;
}
