import { TEXTURE_SLOTS, type Material } from '../looks/material.ts';
import type { Model, Variant } from './model.ts';
import { NO_PART, type InPart } from './parts.ts';
import { joinProvenance } from './provenance.ts';
import { joinRigs } from '../animation/rig.ts';

function shiftImages(material: Material, offset: number): Material {
  const shifted = { ...material };
  for (const slot of TEXTURE_SLOTS) {
    const use = material[slot];
    if (use) shifted[slot] = { ...use, image: use.image + offset };
  }
  return shifted;
}

/** Those of one name become one. */
function joinVariants(all: readonly Variant[]): Variant[] | undefined {
  const byName = new Map<string, Variant['materials']>();
  for (const { name, materials } of all) byName.set(name, { ...byName.get(name), ...materials });
  return byName.size > 0 ? Array.from(byName, ([name, materials]) => ({ name, materials })) : undefined;
}

/** One model of several, each in its own coordinates and with its own roots. The first one's up axis and unit stand for all. */
export function joinModels(models: readonly Model[]): Model {
  if (models.length === 1) return models[0];
  const counts = { primitives: 0, placements: 0, lights: 0, materials: 0, images: 0, parts: 0 };
  const rigs: Parameters<typeof joinRigs>[0][number][] = [];
  const shifted = models.map((model): Model => {
    const first = { ...counts };
    counts.primitives += model.primitives.length;
    counts.placements += model.placements.length;
    counts.lights += model.lights?.length ?? 0;
    rigs.push({ ...first, rig: model.rig });
    counts.materials += model.materials.length;
    counts.parts += model.parts.length;
    counts.images += model.images.length;
    const inShiftedPart = <Item extends InPart>(item: Item): Item => ({
      ...item,
      part: (item.part ?? 0) + first.parts,
    });
    return {
      ...model,
      parts: model.parts.map((each) => ({
        ...each,
        parent: each.parent === NO_PART ? NO_PART : each.parent + first.parts,
        end: each.end + first.parts,
      })),
      splats: model.splats.map(inShiftedPart),
      lights: model.lights?.map(inShiftedPart),
      cameras: model.cameras?.map(inShiftedPart),
      variants: model.variants?.map(({ name, materials }) => ({
        name,
        materials: Object.fromEntries(
          Object.entries(materials).map(([primitive, material]) => [
            Number(primitive) + first.primitives,
            material + first.materials,
          ]),
        ),
      })),
      primitives: model.primitives.map((each) => ({ ...each, material: each.material + first.materials })),
      placements: model.placements.map((each) => ({
        ...each,
        primitive: each.primitive + first.primitives,
        part: each.part + first.parts,
      })),
      materials: model.materials.map((each) => shiftImages(each, first.images)),
    };
  });
  return {
    parts: shifted.flatMap((model) => model.parts),
    primitives: shifted.flatMap((model) => model.primitives),
    placements: shifted.flatMap((model) => model.placements),
    materials: shifted.flatMap((model) => model.materials),
    images: shifted.flatMap((model) => model.images),
    splats: shifted.flatMap((model) => model.splats),
    lights: shifted.flatMap((model) => model.lights ?? []),
    cameras: shifted.flatMap((model) => model.cameras ?? []),
    rig: joinRigs(rigs),
    variants: joinVariants(shifted.flatMap((model) => model.variants ?? [])),
    upAxis: models[0]?.upAxis ?? '+y',
    millimetresPerUnit: models[0]?.millimetresPerUnit,
    usualMillimetresPerUnit: models.every((model) => model.usualMillimetresPerUnit)
      ? models[0]?.usualMillimetresPerUnit
      : undefined,
    tolerance: models[0]?.tolerance,
    provenance: joinProvenance(models.map((model) => model.provenance)),
    warnings: shifted.flatMap((model) => model.warnings),
  };
}
