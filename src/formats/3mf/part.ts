/** One model part of a 3MF package: the core specification, with the materials and production extensions. */
import * as mat4 from '../../geometry/mat4.ts';
import type { Wrap } from '../../geometry/material.ts';
import { Growable } from '../bytes/growable.ts';
import { quote, refuse } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { UNITS } from './units.ts';
import { visitTags, type Attributes } from './xml.ts';

/** A build item or a component. */
export interface ObjectUse {
  readonly id: number;
  /** Of the part that holds the object, if it is another. */
  readonly path: string | undefined;
  readonly transform: mat4.Mat4;
}

export interface PartObject {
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
}

export const NO_GROUP = 0xffffffff;
const UNREADABLE_COLOR = 0xcccccc;

/** Some programs write their locale's decimal comma. */
const decimal = (text = ''): number => parseFloat(text.replace(',', '.'));
const words = (text = ''): string[] => text.trim().split(/\s+/);
const wrapOf = (style = 'wrap'): Wrap =>
  style === 'wrap' ? 'repeat' : style === 'mirror' ? 'mirror-repeat' : 'clamp-to-edge';

function index(attributes: Attributes, name: string, fallback?: number): number {
  const text = attributes.get(name);
  const value = text ? Number(text) : fallback;
  if (value === undefined || value !== value >>> 0) refuse(`${name} must be a whole number, not ${quote(text ?? '')}`);
  return value;
}

function colorOf(text = ''): number {
  const digits = /^\s*#([\da-f]{6})/i.exec(text)?.[1];
  return digits ? parseInt(digits, 16) : UNREADABLE_COLOR;
}

function objectUseOf(attributes: Attributes): ObjectUse {
  const text = attributes.get('transform') || '1 0 0 0 1 0 0 0 1 0 0 0';
  const m = words(text).map(decimal);
  if (m.length !== 12 || !m.every((value) => Math.abs(value) < 1e30))
    refuse(`a transform must be twelve numbers, not ${quote(text)}`);
  const [x, y, z, origin] = [0, 3, 6, 9].map((at) => [m[at], m[at + 1], m[at + 2]] as const);
  return {
    id: index(attributes, 'objectid'),
    path: attributes.get('path'),
    transform: mat4.fromColumns(x, y, z, origin),
  };
}

function groupOf(name: string, attributes: Attributes): PropertyGroup | undefined {
  if (name === 'basematerials' || name === 'colorgroup') return { kind: 'colors', values: [] };
  if (name === 'texture2dgroup') return { kind: 'texture', texture: index(attributes, 'texid'), values: [] };
  if (name !== 'multiproperties') return undefined;
  return { kind: 'layers', groups: words(attributes.get('pids')).map(Number), values: [] };
}

function addToGroup(group: PropertyGroup, name: string, attributes: Attributes): void {
  if (group.kind === 'colors' && (name === 'base' || name === 'color'))
    group.values.push(colorOf(attributes.get('displaycolor') ?? attributes.get('color')));
  else if (group.kind === 'texture' && name === 'tex2coord')
    group.values.push(decimal(attributes.get('u')) || 0, 1 - (decimal(attributes.get('v')) || 0));
  else if (group.kind === 'layers' && name === 'multi')
    group.values.push(words(attributes.get('pindices')).map(Number));
}

/** The object being read, with the property that its triangles have unless they name their own. */
interface OpenObject extends PartObject {
  readonly group: number;
  readonly entry: number;
}

function addToObject(object: OpenObject, name: string, attributes: Attributes): void {
  if (name === 'vertex') {
    for (const axis of 'xyz') object.positions.push(decimal(attributes.get(axis)));
  } else if (name === 'triangle') {
    for (const corner of ['v1', 'v2', 'v3']) object.indices.push(index(attributes, corner));
    const group = index(attributes, 'pid', object.group);
    if (group === NO_GROUP) return;
    const first = index(attributes, 'p1', group === object.group ? object.entry : 0);
    object.properties.padTo(4 * (object.indices.length / 3 - 1), NO_GROUP);
    object.properties.append([group, first, index(attributes, 'p2', first), index(attributes, 'p3', first)]);
  } else if (name === 'component') {
    object.components.push(objectUseOf(attributes));
  }
}

export async function readPart(file: SourceFile, context: ReadContext): Promise<Part> {
  const part: Part = { millimetresPerUnit: 1, objects: new Map(), groups: new Map(), textures: new Map(), build: [] };
  let object: OpenObject | undefined;
  let group: PropertyGroup | undefined;
  const open = (name: string, attributes: Attributes): void => {
    if (name === 'beamlattice') context.warn('Beam lattices are left out.');
    if (object) return addToObject(object, name, attributes);
    const begun = groupOf(name, attributes);
    if (begun) {
      part.groups.set(index(attributes, 'id'), (group = begun));
    } else if (name === 'model') {
      const unit = attributes.get('unit')?.toLowerCase() ?? 'millimeter';
      if (!UNITS.has(unit)) context.warn(`The unit ${quote(unit)} is unknown, and is taken to be the millimetre.`);
      part.millimetresPerUnit = UNITS.get(unit) ?? 1;
    } else if (name === 'object') {
      object = {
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
        path: attributes.get('path') ?? '',
        wrap: [wrapOf(attributes.get('tilestyleu')), wrapOf(attributes.get('tilestylev'))],
        filter: attributes.get('filter') === 'nearest' ? 'nearest' : 'linear',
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
  await visitTags(file, { open, close }, context);
  return part;
}
