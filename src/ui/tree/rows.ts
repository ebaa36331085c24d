/** The lines of the Scene list: the items of the scene, and under an object that is open, its parts. */
import type { Model } from '../../geometry/models/model.ts';
import { NO_PART, partName, type PartId } from '../../geometry/models/parts.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import { partsOf, type NodeParts } from '../../runtime/node-parts.ts';
import type { SceneRuntime } from '../../runtime/scene-runtime.ts';
import { sameItems } from '../../runtime/watch.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nameOf } from '../../scene/items.ts';
import { outlineOf, type OutlineRow } from '../../scene/outline.ts';

export interface ItemRow extends OutlineRow {
  readonly key: string;
  readonly depth: number;
  /** Absent for a row that holds nothing. */
  readonly expanded?: boolean;
}

export interface PartRow {
  readonly key: string;
  readonly node: NodeId;
  readonly part: PartId;
  readonly depth: number;
  readonly expanded?: boolean;
}

export type ListRow = ItemRow | PartRow;

export const isItemRow = (row: ListRow): row is ItemRow => 'item' in row;

/** An item's key is its id, which holds no slash. */
export const partKey = (node: NodeId, part: PartId): string => `${node}/${part}`;

export interface ListView {
  /** By key, the rows that the user has opened or closed. At first groups are open, and objects and parts are closed. */
  readonly opened: Readonly<Record<string, boolean>>;
  /** In lower case. While there is one, the list shows the names that hold it, with the rows around them. */
  readonly query: string;
}

const lowerCaseNames = onceForEach(({ parts }: Model) => parts.map((_, id) => partName(parts, id).toLowerCase()));

/** By part, 1 if it is not deleted and its name or a descendant's holds the query. */
function matchingParts(tree: NodeParts, query: string): Uint8Array {
  const [{ parts }, names] = [tree.model, lowerCaseNames(tree.model)];
  const matches = new Uint8Array(parts.length);
  for (let id = parts.length - 1; id >= 0; id--) {
    if (!matches[id] && (!names[id].includes(query) || tree.stateOf(id).deleted)) continue;
    matches[id] = 1;
    if (parts[id].parent !== NO_PART) matches[parts[id].parent] = 1;
  }
  return matches;
}

function layOutParts(node: NodeId, tree: NodeParts, firstDepth: number, { opened, query }: ListView): PartRow[] {
  const { parts } = tree.model;
  const matches = query ? matchingParts(tree, query) : undefined;
  // A chain of parts that have no siblings, such as a scene's root, stands open, since there is nothing to choose in it.
  let chainEnd = 0;
  while (chainEnd < parts.length && parts[chainEnd].end === parts.length && parts[chainEnd].parent === chainEnd - 1)
    chainEnd++;
  const rows: PartRow[] = [];
  const depths = new Map([[NO_PART, firstDepth - 1]]);
  for (let part = 0; part < parts.length;) {
    const { parent, end } = parts[part];
    const [key, depth] = [partKey(node, part), depths.get(parent)! + 1];
    const isListed = !tree.stateOf(part).deleted && matches?.[part] !== 0;
    const expanded = end === part + 1 ? undefined : matches ? true : (opened[key] ?? part < chainEnd);
    if (isListed) rows.push({ key, node, part, depth, expanded });
    if (isListed && expanded) depths.set(part, depth);
    part = isListed && expanded ? part + 1 : end;
  }
  return rows;
}

const deletedParts = ({ parts = {} }: SceneNode): string =>
  String(Object.keys(parts).filter((id) => parts[Number(id)].deleted));

/** The rows that were last laid out for each object that shows a model. Hiding or moving a part leaves them as they are. */
const laidOut = onceForEach(() => new Map<NodeId, { inputs: unknown[]; rows: PartRow[] }>());

function partRows(node: SceneNode, tree: NodeParts, depth: number, view: ListView): PartRow[] {
  const [known, inputs] = [laidOut(tree.model), [view.opened, view.query, depth, deletedParts(node)]];
  if (!sameItems(known.get(node.id)?.inputs ?? [], inputs))
    known.set(node.id, { inputs, rows: layOutParts(node.id, tree, depth, view) });
  return known.get(node.id)!.rows;
}

export function listRows(runtime: SceneRuntime, view: ListView): ListRow[] {
  const { opened, query } = view;
  const outline = outlineOf(runtime.scene);
  const blocks = outline.map((row): ListRow[] => {
    const { id, item, within } = row;
    if (!query && within.some((group) => opened[group] === false)) return [];
    const node =
      item.list === 'nodes' && (runtime.models.loaded(item.value.asset)?.parts.length ?? 0) > 1
        ? item.value
        : undefined;
    const parts = node && (query || opened[id]) ? partRows(node, partsOf(runtime, node)!, within.length + 1, view) : [];
    if (query && parts.length === 0 && !nameOf(item).toLowerCase().includes(query)) return [];
    const isOpen = query ? parts.length > 0 : Boolean(opened[id]);
    const expanded = item.list === 'groups' ? Boolean(query) || opened[id] !== false : node && isOpen;
    return ([{ ...row, key: id, depth: within.length, expanded }] as ListRow[]).concat(parts);
  });
  const around = new Set(query ? outline.flatMap(({ within }, at) => (blocks[at].length > 0 ? within : [])) : []);
  outline.forEach((row, at) => {
    if (around.has(row.id) && blocks[at].length === 0)
      blocks[at] = [{ ...row, key: row.id, depth: row.within.length, expanded: true }];
  });
  return ([] as ListRow[]).concat(...blocks);
}
