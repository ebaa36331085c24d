/**
 * A slicer divides an object into volumes, and keeps what each is for outside the model, where it looks like any solid.
 * In Bambu Studio and OrcaSlicer a volume is a component. In PrusaSlicer it is a range of the object's triangles.
 */
import { quote } from '../format-error.ts';
import { stepOf, type ReadContext } from '../reader.ts';
import { isSlicerSettings } from './package.ts';
import type { PartContext } from './part.ts';
import { visitTags, type Attributes } from './xml.ts';

/** A `guide` only steers the slicer: a modifier, or a region where supports, seams or brims are forced or blocked. */
export type Role = 'solid' | 'negative' | 'guide';

export interface Volume {
  name?: string;
  role: Role;
  /** Of the component's object. */
  readonly id?: number;
  /** The first triangle and the last. */
  readonly range?: readonly [number, number];
}

export interface SlicedObject {
  name?: string;
  readonly volumes: Volume[];
}

function roleOf(type: string, context: ReadContext): Role {
  if (/^(NegativeVolume|negative_part)$/.test(type)) return 'negative';
  // Early versions of PrusaSlicer wrote 1 for a modifier and 0 for a solid.
  if (/^1$|modifier|support|seam|brim/i.test(type)) return 'guide';
  if (!/^(ModelPart|normal_part|0|)$/.test(type))
    context.warn(`Parts of the unknown type ${quote(type)} are taken to be solid, as slicers take them.`);
  return 'solid';
}

/** By the id of the object in the root model. */
export async function readSlicerSettings(context: PartContext): Promise<Map<number, SlicedObject>> {
  const objects = new Map<number, SlicedObject>();
  let object: SlicedObject | undefined;
  let volume: Volume | undefined;
  const open = (tag: string, { id, subtype = '', firstid, lastid, key, value = '' }: Attributes): void => {
    if (tag === 'object') {
      objects.set(Number(id), (object = { volumes: [] }));
    } else if (object && (tag === 'part' || tag === 'volume')) {
      const place = tag === 'part' ? { id: Number(id) } : { range: [Number(firstid), Number(lastid)] as const };
      object.volumes.push((volume = { role: roleOf(subtype, context), ...place }));
    } else if (object && tag === 'metadata') {
      if (key === 'name') (volume ?? object).name = value;
      else if (volume && (key === 'volume_type' || key === 'part_type')) volume.role = roleOf(value, context);
      else if (volume?.role === 'solid' && key === 'modifier' && value === '1') volume.role = 'guide';
    }
  };
  const close = (tag: string): void => {
    if (tag === 'object') object = undefined;
    if (tag === 'part' || tag === 'volume') volume = undefined;
  };
  for (const file of context.files.all)
    if (isSlicerSettings(file.path))
      await visitTags(file, { open, close, damaged: context.reject }, stepOf(context, 0, 0));
  return objects;
}
