import { scale } from '../../geometry/maths/vec3.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode, type Change } from '../../scene/edits.ts';
import { checked, DocumentError } from '../../scene/parse.ts';
import { MILLIMETRES_IN, UNITS, unitSchema, type Unit } from '../../scene/schema/unit.ts';
import { dismissOffersAbout, showOffer } from '../offers.ts';
import type { Workbench } from '../workbench.ts';

export function withUnit(unit: Unit | undefined): Change {
  return (scene) => {
    const { unit: before, ...rest } = scene;
    if (unit === before) return scene;
    return unit === undefined ? rest : { ...rest, unit: checked(unitSchema, unit, 'Cannot set the unit') };
  };
}

/** Says what a length of 1 is. Nothing moves. */
export const setUnit = (workbench: Workbench, unit: Unit | undefined): void =>
  workbench.history.edit('Change the unit', withUnit(unit));

/** Gives an object the scale at which a file in this unit has its true size in the scene. */
export function setFileUnit(workbench: Workbench, id: NodeId, unit: Unit): void {
  const [scene, node] = [workbench.scene, nodeById(workbench.scene, id)];
  if (!scene.unit) throw new DocumentError('Give the scene a unit first.');
  const factor = MILLIMETRES_IN[checked(unitSchema, unit, 'Cannot set the unit')] / MILLIMETRES_IN[scene.unit];
  const [x, y, z] = node.scale.map(Math.sign);
  workbench.history.edit(`Read ${node.name} in ${unit}`, updateNode(id, { scale: scale([x, y, z], factor) }));
  dismissOffersAbout(workbench, id);
}

/** The unit in which every object of the scene has its real size, as a glTF at a scale of 1 has in metres. */
function evidentUnit(workbench: Workbench): Unit | undefined {
  let units = UNITS;
  // A result is stored as a glTF whatever its unit, and its source speaks for it.
  const sources = workbench.scene.nodes.filter(({ recipe }) => !recipe);
  for (const node of sources) {
    const model = workbench.runtime.models.loaded(node.asset);
    const own = model?.millimetresPerUnit ?? model?.usualMillimetresPerUnit ?? NaN;
    units = units.filter((unit) =>
      node.scale.every((each) => Math.abs(Math.abs((each * MILLIMETRES_IN[unit]) / own) - 1) < 1e-9),
    );
    if (units.length === 0) break;
  }
  return sources.length > 0 || workbench.scene.nodes.length === 0 ? units[0] : undefined;
}

/**
 * The scale that gives a new model its real size, and the unit that the scene takes for that. A glTF alone gives the scene
 * no unit, since many are of no real size. Nothing that is in the scene already moves.
 */
export function realSizeOf(workbench: Workbench, model: Model): { factor: number; changes: Change[] } {
  const declared = model.millimetresPerUnit;
  const unit = workbench.scene.unit ?? (declared ? evidentUnit(workbench) : undefined);
  if (!unit) return { factor: declared ?? 1, changes: [] };
  const own = declared ?? model.usualMillimetresPerUnit ?? MILLIMETRES_IN[unit];
  return { factor: own / MILLIMETRES_IN[unit], changes: [withUnit(unit)] };
}

/** An STL names no unit, and most are in millimetres. Offers that to the new nodes that are, and gives the others. */
export function offerMillimetres(workbench: Workbench, imported: readonly NodeId[]): NodeId[] {
  const { unit, nodes } = workbench.scene;
  const parts =
    unit && unit !== 'mm' ? nodes.filter(({ id, name }) => imported.includes(id) && /\.stl$/i.test(name)) : [];
  for (const { id, name } of parts) {
    const message = `${name} names no unit, and was read in the scene’s. Most parts are in millimetres.`;
    showOffer(workbench, { node: id, message, action: 'Read as mm', accept: () => setFileUnit(workbench, id, 'mm') });
  }
  return imported.filter((id) => !parts.some((part) => part.id === id));
}
