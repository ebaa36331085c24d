/** Writes edited triangles into the glTF that they came from. All else in the file stays as it is. */
import type { GLTF } from '@gltf-transform/core';
import { quote } from '../../../formats/format-error.ts';
import { removeExtension, undeclareUnused } from '../../../formats/gltf/draft/extensions.ts';
import { DRACO } from '../../../formats/gltf/draft/indices.ts';
import type { ModelEdits } from '../../../geometry/models/arrange.ts';
import type { Model } from '../../../geometry/models/model.ts';
import type { PartId } from '../../../geometry/models/parts.ts';
import { dropForeign, foreignExtensions } from '../../gltf-export/foreign.ts';
import { glbAsset, GltfEdit, type GltfFile } from '../../gltf-export/gltf-edit.ts';
import { openAsset } from '../../open.ts';
import type { Changes } from '../changes.ts';
import type { Home } from '../source.ts';
import { fillPrimitives } from './fill.ts';
import { markAsBody, MeshNodes } from './nodes.ts';
import { EditedPrimitive } from './primitive.ts';

export interface Rewriting {
  readonly changes: Changes;
  /** By placement of the source, where the file has it. One that comes from another file has none. */
  readonly homes: readonly (Home | undefined)[];
  readonly edits?: ModelEdits;
  /** These parts are marked as solids of their own. */
  readonly bodies?: ReadonlySet<PartId>;
}

export interface Rewritten {
  readonly glb: Blob;
  /** A part that has gone has the new id `NO_PART`. */
  readonly newFromOld: readonly PartId[];
  /** By part of the result that draws a mesh of the source, the part that drew it there. */
  readonly oldFromNew: ReadonlyMap<PartId, PartId>;
  /** The parts whose own coordinates could not hold all their new points exactly. */
  readonly rounded: ReadonlySet<PartId>;
  readonly warnings: readonly string[];
}

/** These extensions of a primitive name its attributes, and not single vertices or triangles. */
const BY_ATTRIBUTE = ['EXT_mesh_features', 'EXT_structural_metadata'];

function dropStaleExtensions(
  json: GLTF.IGLTF,
  made: readonly GLTF.IMeshPrimitive[],
  warn: (text: string) => void,
): void {
  const names = foreignExtensions(json).filter(
    (name) => !BY_ATTRIBUTE.includes(name) && made.some(({ extensions }) => extensions?.[name]),
  );
  for (const primitive of made) for (const name of [DRACO, ...names]) removeExtension(primitive, name);
  undeclareUnused(json, names);
  for (const name of names)
    warn(`The extension ${quote(name)} was left out of the changed meshes, since it may describe their old triangles.`);
}

/** The parts that are `inModelSpace` hand their meshes to children, whose coordinates are those of the edited points. */
async function rewrite(
  file: GltfFile,
  { changes, homes, edits = {}, bodies = new Set() }: Rewriting,
  inModelSpace: ReadonlySet<PartId>,
): Promise<Rewritten> {
  const [{ source }, { parts }] = [changes, file.model];
  const isWritten = homes.map((home, at) => !!home && (!!changes.isChanged[at] || inModelSpace.has(home.part)));
  const written = new Map<PartId, number[]>();
  homes.forEach((home, at) => isWritten[at] && !written.get(home!.part)?.push(at) && written.set(home!.part, [at]));
  const edit = await GltfEdit.of(file, edits, (part) => written.has(part) || bodies.has(part));
  const { json, meshes, nodeOf } = edit;
  const nodes = new MeshNodes(meshes);
  const drawnAt = ({ part, ordinal }: Home): ReturnType<MeshNodes['drawnBy']>[number] =>
    nodes.drawnBy(nodeOf.get(part)!)[ordinal];

  const edited: EditedPrimitive[] = [];
  const primitiveOf = (at: number): EditedPrimitive | undefined => {
    const home = homes[at];
    if (!home || !nodeOf.has(home.part)) return undefined;
    return (edited[at] ??= new EditedPrimitive(meshes, {
      ...drawnAt(home),
      origin: source.origin,
      merged: inModelSpace.has(home.part) ? source.positionsOf(at) : undefined,
    }));
  };
  fillPrimitives(changes, primitiveOf, isWritten);

  const nodeByPart = new Map(Array.from(nodeOf, ([part, node]) => [part, json.nodes![node]]));
  const [drawerByPart, made, warnings] = [
    new Map(nodeByPart),
    [] as (GLTF.IMeshPrimitive | undefined)[],
    [] as string[],
  ];
  for (const [part, placements] of written) {
    const replacements = new Map(placements.map((at) => [drawnAt(homes[at]!).stored, primitiveOf(at)!.finish()]));
    made.push(...replacements.values());
    if (!inModelSpace.has(part)) nodes.replace(nodeOf.get(part)!, replacements);
    else drawerByPart.set(part, nodes.replaceInChild(nodeOf.get(part)!, replacements, source.origin));
  }
  nodes.finish();
  for (const part of bodies) markAsBody(drawerByPart.get(part)!);
  const warn = (text: string): void => void warnings.push(text);
  dropStaleExtensions(
    json,
    made.flatMap((each) => each ?? []),
    warn,
  );

  // Nothing that was deleted may stay in the file, and taking it out gives all else new numbers.
  const removes = made.includes(undefined) || Object.values(edits.parts ?? {}).some(({ deleted }) => deleted);
  if (removes) dropForeign(json, warn);
  if (foreignExtensions(json).length > 0) meshes.blankReplaced();
  else meshes.dropReplaced();
  const isEmptied = (part: PartId): boolean =>
    written.has(part) && nodeByPart.get(part)!.mesh === undefined && !nodeByPart.get(part)!.children;
  if (removes) await edit.removeParts(isEmptied);

  const { glb, partOf } = await edit.finish();
  // GPU instances that are still such follow their node, in their old order.
  const idOf = (part: PartId, byPart: typeof nodeByPart): PartId => {
    const { parent, instance } = parts[part];
    if (byPart.has(part) || instance === undefined) return partOf(byPart.get(part));
    const above = partOf(nodeByPart.get(parent));
    return above < 0 ? above : above + 1 + instance;
  };
  return {
    glb,
    newFromOld: parts.map((_, part) => idOf(part, nodeByPart)),
    oldFromNew: new Map(homes.flatMap((home) => (home ? [[idOf(home.part, drawerByPart), home.part] as const] : []))),
    rounded: new Set([...written].flatMap(([part, all]) => (all.every((at) => edited[at].isExact) ? [] : part))),
    warnings,
  };
}

export const reopened = ({ glb }: Pick<Rewritten, 'glb'>): Promise<Model> => openAsset(glbAsset('the result', glb));

/**
 * New points are stored in their node's own coordinates. Rounding them there can open a seam between two nodes, or make
 * faces cross. If `isSound` finds that, the rounded parts are written again in model space. A skinned part stays as it
 * is, since no node's transform reaches it.
 */
export async function rewriteGltf(
  file: GltfFile,
  rewriting: Rewriting,
  isSound: (result: Rewritten) => Promise<boolean>,
): Promise<Rewritten> {
  const first = await rewrite(file, rewriting, new Set());
  if (first.rounded.size === 0 || (await isSound(first))) return first;
  const isRigid = (part: PartId): boolean =>
    file.source.json.nodes![file.model.parts[part].node ?? -1]?.skin === undefined;
  const rigid = new Set([...first.rounded].filter(isRigid));
  return rigid.size > 0 ? rewrite(file, rewriting, rigid) : first;
}
