import { countBodies, shiftBody } from '../meshes/bodies.ts';
import { TEXTURE_SLOTS, type Material } from '../looks/material.ts';
import type { Model } from './model.ts';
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

/** One model of several, each in its own coordinates. The first one's up axis and unit stand for all. */
export function joinModels(models: readonly Model[]): Model {
  const counts = { primitives: 0, placements: 0, lights: 0, materials: 0, images: 0, bodies: 0 };
  const rigs: Parameters<typeof joinRigs>[0][number][] = [];
  const shifted = models.map((model): Model => {
    const first = { ...counts };
    counts.primitives += model.primitives.length;
    counts.placements += model.placements.length;
    counts.lights += model.lights?.length ?? 0;
    rigs.push({ ...first, rig: model.rig });
    counts.materials += model.materials.length;
    counts.bodies += countBodies(model);
    counts.images += model.images.length;
    return {
      ...model,
      primitives: model.primitives.map((each) => ({ ...each, material: each.material + first.materials })),
      placements: model.placements.map((each) => ({
        ...each,
        primitive: each.primitive + first.primitives,
        ...(each.body && { body: shiftBody(each.body, first.bodies) }),
      })),
      materials: model.materials.map((each) => shiftImages(each, first.images)),
    };
  });
  return {
    primitives: shifted.flatMap((model) => model.primitives),
    placements: shifted.flatMap((model) => model.placements),
    materials: shifted.flatMap((model) => model.materials),
    images: shifted.flatMap((model) => model.images),
    splats: shifted.flatMap((model) => model.splats),
    lights: models.flatMap((model) => model.lights ?? []),
    cameras: models.flatMap((model) => model.cameras ?? []),
    rig: joinRigs(rigs),
    upAxis: models[0].upAxis,
    millimetresPerUnit: models[0].millimetresPerUnit,
    usualMillimetresPerUnit: models.every((model) => model.usualMillimetresPerUnit)
      ? models[0].usualMillimetresPerUnit
      : undefined,
    provenance: joinProvenance(models.map((model) => model.provenance)),
    warnings: shifted.flatMap((model) => model.warnings),
  };
}
