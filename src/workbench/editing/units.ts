import { scale } from '../../geometry/vec3.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode, type Change } from '../../scene/edits.ts';
import { dismissOffersAbout, showOffer } from '../../scene/notices.ts';
import { checked, DocumentError } from '../../scene/parse.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import { MILLIMETRES_IN, unitSchema, type Unit } from '../../scene/schema/unit.ts';

export function withUnit(unit: Unit | undefined): Change {
  return (scene) => {
    const { unit: before, ...rest } = scene;
    if (unit === before) return scene;
    return unit === undefined ? rest : { ...rest, unit: checked(unitSchema, unit, 'Cannot set the unit') };
  };
}

/** Says what a length of 1 is. Nothing moves. */
export const setUnit = (unit: Unit | undefined): void => edit('Change the unit', withUnit(unit));

/** Gives an object the scale at which a file in this unit has its true size in the scene. */
export function setFileUnit(id: NodeId, unit: Unit): void {
  const [scene, node] = [currentScene(), nodeById(currentScene(), id)];
  if (!scene.unit) throw new DocumentError('Give the scene a unit first.');
  const factor = MILLIMETRES_IN[checked(unitSchema, unit, 'Cannot set the unit')] / MILLIMETRES_IN[scene.unit];
  const [x, y, z] = node.scale.map(Math.sign);
  edit(`Read ${node.name} in ${unit}`, updateNode(id, { scale: scale([x, y, z], factor) }));
  dismissOffersAbout(id);
}

/** An STL names no unit, and most are in millimetres. Offers that to the new nodes that are, and gives the others. */
export function offerMillimetres(imported: readonly NodeId[]): NodeId[] {
  const { unit, nodes } = currentScene();
  const parts =
    unit && unit !== 'mm' ? nodes.filter(({ id, name }) => imported.includes(id) && /\.stl$/i.test(name)) : [];
  for (const { id, name } of parts) {
    const message = `${name} names no unit, and was read in the scene’s. Most parts are in millimetres.`;
    showOffer({ node: id, message, action: 'Read as mm', accept: () => setFileUnit(id, 'mm') });
  }
  return imported.filter((id) => !parts.some((part) => part.id === id));
}
