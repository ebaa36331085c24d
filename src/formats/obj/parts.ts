/** An OBJ's objects, with their groups inside them, as a tree of parts. */
import { ONE_PART, PartList, visitDepthFirst, type Part, type PartId } from '../../geometry/models/parts.ts';

/** Past this many, the elements stay with the last one. */
const MAX_NAMES = 200_000;
/** Some exporters name every face. A file with more names than this, and only a few elements in each, is one piece. */
const MANY_NAMES = 1000;
const FEW_ELEMENTS = 4;

interface Named {
  readonly name: string;
  readonly children: number[];
}

/** Follows the `o` and `g` statements. Objects and groups are numbered as their first elements come. */
export class ObjParts {
  readonly #all: Named[] = [];
  readonly #roots: number[] = [];
  /** Those of the current object, by name. */
  #groups = new Map<string, number>();
  #objectName: string | undefined;
  #groupName: string | undefined;
  #object: number | undefined;
  #current: number | undefined;
  #elements = 0;

  beginObject(name: string): void {
    if (this.#all.length >= MAX_NAMES || name === this.#objectName) return;
    this.#objectName = name;
    this.#groupName = this.#object = this.#current = undefined;
    this.#groups = new Map();
  }

  beginGroup(name: string): void {
    if (this.#all.length >= MAX_NAMES) return;
    this.#groupName = name;
    this.#current = undefined;
  }

  /** Counts a face, a polyline or a point, and returns the number of what it belongs to. */
  addElement(): number {
    this.#elements++;
    return (this.#current ??= this.#find());
  }

  #add(name: string, siblings: number[]): number {
    siblings.push(this.#all.length);
    return this.#all.push({ name, children: [] }) - 1;
  }

  #find(): number {
    const [object, group = ''] = [this.#objectName, this.#groupName];
    if (object !== undefined) this.#object ??= this.#add(object, this.#roots);
    if (this.#object !== undefined && (group === '' || group === object)) return this.#object;
    const siblings = this.#object === undefined ? this.#roots : this.#all[this.#object].children;
    if (!this.#groups.has(group)) this.#groups.set(group, this.#add(group, siblings));
    return this.#groups.get(group)!;
  }

  /** `partOf` is by the numbers that `addElement` gave. */
  finish(): { parts: readonly Part[]; partOf: PartId[] } {
    const all = this.#all;
    const partOf = all.map(() => 0);
    if (all.length > MANY_NAMES && this.#elements < FEW_ELEMENTS * all.length) return { parts: ONE_PART, partOf };
    const list = new PartList();
    visitDepthFirst(
      this.#roots,
      (index) => all[index].children,
      (index, parent) => (partOf[index] = list.add(all[index].name, parent)),
    );
    return { parts: list.finish(), partOf };
  }
}
