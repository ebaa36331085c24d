/** A 3MF or a CAD file says which triangles make one solid. Two such bodies may touch, and are still never merged. */
import type { Model, Placement } from '../models/model.ts';
import { NO_PART, type PartId } from '../models/parts.ts';

/** A part that is a body, as a printer needs to know it. */
export interface Body {
  readonly name?: string;
  /** The root of its tree, with whose other bodies it is printed. It is absent if the body is that root. */
  readonly assembly?: { readonly id: PartId; readonly name?: string };
}

export interface BodyModel {
  /** Absent for the placements that the file does not sort into bodies, which together count as one. */
  readonly body: Body | undefined;
  /** The whole model, with only this body's triangles placed. */
  readonly model: Model;
}

export function splitBodies(model: Model): BodyModel[] {
  const { parts } = model;
  const groups = new Map<PartId, Placement[]>();
  for (const placement of model.placements) {
    if (model.primitives[placement.primitive].kind !== 'triangles') continue;
    const id = parts[placement.part].isBody ? placement.part : NO_PART;
    if (!groups.get(id)?.push(placement)) groups.set(id, [placement]);
  }
  const roots = new Uint32Array(parts.length);
  parts.forEach(({ parent }, id) => (roots[id] = parent === NO_PART ? id : roots[parent]));
  const bodyOf = (id: PartId): Body => ({
    name: parts[id].name || undefined,
    assembly: roots[id] === id ? undefined : { id: roots[id], name: parts[roots[id]].name || undefined },
  });
  return Array.from(groups, ([id, placements]) => ({
    body: id === NO_PART ? undefined : bodyOf(id),
    model: { ...model, placements },
  }));
}
