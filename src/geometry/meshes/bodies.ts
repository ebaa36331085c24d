/** A 3MF says which triangles make one solid. Two such bodies may touch, and are still never merged. */
import type { Body, Model, Placement } from '../models/model.ts';

export interface BodyModel {
  /** Absent for the placements that the file does not sort into bodies, which together count as one. */
  readonly body: Body | undefined;
  /** The whole model, with only this body's triangles placed. */
  readonly model: Model;
}

export function splitBodies(model: Model): BodyModel[] {
  const groups = new Map<number | undefined, Placement[]>();
  for (const placement of model.placements) {
    if (model.primitives[placement.primitive].kind !== 'triangles') continue;
    if (!groups.get(placement.body?.id)?.push(placement)) groups.set(placement.body?.id, [placement]);
  }
  return Array.from(groups.values(), (placements) => ({ body: placements[0].body, model: { ...model, placements } }));
}

/** Makes one body of the placements that have none. A body without a name takes this one too. */
export function withBodies(model: Model, name: string | undefined): Model {
  const rest: Body = { id: countBodies(model), name };
  const named = (body = rest): Body => ({
    id: body.id,
    name: body.name ?? name,
    assembly: body.assembly && { id: body.assembly.id, name: body.assembly.name ?? name },
  });
  return { ...model, placements: model.placements.map((each) => ({ ...each, body: named(each.body) })) };
}

/** One more than the highest id. */
export const countBodies = ({ placements }: Model): number =>
  placements.reduce((count, { body }) => Math.max(count, body ? body.id + 1 : 0), 0);

export const shiftBody = ({ id, name, assembly }: Body, offset: number): Body => ({
  id: id + offset,
  name,
  assembly: assembly && { ...assembly, id: assembly.id + offset },
});
