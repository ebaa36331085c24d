/**
 * The decoder flattens the assembly of an IGES file, makes one mesh of the faces of all its parts, and gives some nested
 * subfigures twice. So it is handed a copy without the assembly, in which each shape is labelled with its entity's number,
 * and its meshes are then placed here.
 */
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { refuse } from '../format-error.ts';
import { GROUP, NAME_FORM, PROPERTY, readAssembly, type IgesAssembly, type IgesUse } from './iges-assembly.ts';
import { IgesEntities } from './iges-entities.ts';
import { tessellate, type CadNode, type CadScene, type CadSolid, type Tolerance } from './occt.ts';

const [NULL_ENTITY, UNORDERED_FORM, SHOWN_ALONE] = [0, 7, '00000000'];

function takeApart(file: IgesEntities, { holders, shapes }: IgesAssembly): void {
  const label = (entity: number): void => {
    file.set(entity, 'label', entity);
    file.set(entity, 'status', SHOWN_ALONE);
  };
  for (const entity of shapes) label(entity);
  for (const [entity, faces] of holders) {
    file.set(entity, 'matrix', 0);
    file.set(entity, 'color', 0);
    if (faces.length === 0) file.replace(entity, NULL_ENTITY, 0, []);
    else file.replace(entity, GROUP, UNORDERED_FORM, [faces.length, ...faces]);
    label(entity);
  }
  // A name goes before a label, so the names become a kind of property that the decoder passes over.
  for (const entity of file.all)
    if (file.number(entity, 'type') === PROPERTY && file.number(entity, 'form') === NAME_FORM)
      file.set(entity, 'form', 5001);
}

const meshesBelow = ({ meshes, children }: CadNode): number[] => [...meshes, ...children.flatMap(meshesBelow)];

function assembled(scene: CadScene, { roots, shapes }: IgesAssembly): CadScene {
  const meshesOf = new Map(scene.root.children.map((node) => [parseInt(node.name), meshesBelow(node)]));
  const meshes: CadSolid[] = [];
  const place = (use: IgesUse, modelFromParent: mat4.Mat4, colorAbove?: Vec3): CadNode => {
    const [placing, color] = [mat4.multiply(modelFromParent, use.parentFromOwn), use.color ?? colorAbove];
    if (!placing.every((value) => Number.isFinite(Math.fround(value))))
      refuse('the place of one of its parts is not a number');
    const own = (meshesOf.get(use.entity) ?? []).map((mesh) => scene.meshes[mesh]);
    const added = own.map((solid) => meshes.push({ ...solid, name: '', color: solid.color ?? color, placing }) - 1);
    const children = use.uses?.map((each) => place(each, placing, color)) ?? [];
    // A subfigure of one shape is one part.
    if (added.length === 0 && children.length === 1 && !use.uses![0].uses)
      return { ...children[0], name: use.name || children[0].name };
    return { name: use.name, meshes: added, children };
  };
  const hasErrors = scene.hasErrors || [...shapes].some((entity) => !meshesOf.has(entity));
  return { meshes, hasErrors, root: { name: '', meshes: [], children: roots.map((use) => place(use, mat4.IDENTITY)) } };
}

/** As `tessellate`. It changes `bytes`. */
export async function tessellateIges(bytes: Uint8Array, tolerance: Tolerance): Promise<CadScene | undefined> {
  const file = new IgesEntities(bytes);
  file.checkCounts();
  const assembly = readAssembly(file);
  if (assembly) takeApart(file, assembly);
  const scene = await tessellate('iges', bytes, tolerance);
  return scene && assembly ? assembled(scene, assembly) : scene;
}
