/** The tree of a model's parts. It is stored depth first, so a part and its descendants are one range of ids. */
import { IDENTITY, type Mat4 } from '../maths/mat4.ts';

/** An index into `Model.parts`. Documents store these, so a reader must go on giving a file the same tree. */
export type PartId = number;

export const NO_PART = -1;

export interface Part {
  /** Empty if the file gives it none. */
  readonly name: string;
  /** An earlier part, or `NO_PART`. A model may have several roots. */
  readonly parent: PartId;
  /** One past its last descendant. */
  readonly end: PartId;
  /** Its frame at rest. The transforms of its placements include this. */
  readonly modelFromPart: Mat4;
  /** Its own triangles are one solid, as in a 3MF or a CAD file, and are never merged with those of another. */
  readonly isBody?: boolean;
  /** Which model file of a zip it came from, if that holds several. */
  readonly file?: number;
  /** The index of its node in a glTF. */
  readonly node?: number;
  /** Which of that node's GPU instances it is. Its parent is then the node itself. */
  readonly instance?: number;
}

/** Content that belongs to a part. Without `part`, it belongs to the first. */
export interface InPart {
  readonly part?: PartId;
}

/** The tree of a file that is all one piece. */
export const ONE_PART: readonly Part[] = [{ name: '', parent: NO_PART, end: 1, modelFromPart: IDENTITY }];

/** What people see a part called. */
export const partName = (parts: readonly Part[], id: PartId): string => parts[id].name || `Part ${id + 1}`;

/** Gathers parts that are added depth first. */
export class PartList {
  readonly #parts: { -readonly [Key in keyof Part]: Part[Key] }[] = [];

  get count(): number {
    return this.#parts.length;
  }

  add(name: string | undefined, parent: PartId, more?: Partial<Omit<Part, 'name' | 'parent' | 'end'>>): PartId {
    const end = this.count + 1;
    return this.#parts.push({ modelFromPart: IDENTITY, ...more, name: name ?? '', parent, end }) - 1;
  }

  finish(): readonly Part[] {
    const parts = this.#parts;
    for (let id = parts.length - 1; id >= 0; id--) {
      const { parent, end } = parts[id];
      if (parent !== NO_PART && parts[parent].end < end) parts[parent].end = end;
    }
    return parts.length > 0 ? parts : ONE_PART;
  }
}

/** Walks any tree depth first, without recursion. `visit` is given what it returned for the item's parent. */
export function visitDepthFirst<Item>(
  roots: readonly Item[],
  childrenOf: (item: Item) => readonly Item[],
  visit: (item: Item, parent: PartId) => PartId,
): void {
  const [items, parents] = [roots.toReversed(), roots.map(() => NO_PART)];
  while (items.length > 0) {
    const item = items.pop()!;
    const part = visit(item, parents.pop()!);
    const children = childrenOf(item);
    for (let child = children.length - 1; child >= 0; child--) {
      items.push(children[child]);
      parents.push(part);
    }
  }
}

/** Of `NO_PART`, these are the roots. */
export function childParts(parts: readonly Part[], parent: PartId): PartId[] {
  const children: PartId[] = [];
  const end = parent === NO_PART ? parts.length : parts[parent].end;
  for (let child = parent + 1; child < end; child = parts[child].end) children.push(child);
  return children;
}

/** The ids in rising order, without those that lie below another of them. Throws for one that is no part. */
export function outermostParts(parts: readonly Part[], ids: readonly PartId[]): PartId[] {
  let end = 0;
  return ids
    .toSorted((a, b) => a - b)
    .filter((id) => {
      if (!Number.isInteger(id) || !parts[id])
        throw new RangeError(`There is no part ${id}; the ids run from 0 to ${parts.length - 1}.`);
      if (id < end) return false;
      end = parts[id].end;
      return true;
    });
}

/** By part, 1 for these parts and their descendants. */
export function partsBelow(parts: readonly Part[], ids: readonly PartId[]): Uint8Array {
  const flags = new Uint8Array(parts.length);
  for (const id of outermostParts(parts, ids)) flags.fill(1, id, parts[id].end);
  return flags;
}
