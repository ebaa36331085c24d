import { MAX_NESTING } from '../formats/limits.ts';
import type { Model } from '../geometry/models/model.ts';
import { partTriangles } from '../geometry/models/part-sizes.ts';
import { NO_PART, partName } from '../geometry/models/parts.ts';

export interface PartInfo {
  readonly name: string;
  /** With those of its descendants. */
  readonly triangles: number;
  readonly children: PartInfo[];
}

/** The roots, with their descendants nested in them. JSON cannot nest without end, so the deepest are listed side by side. */
export function partTree(model: Model): PartInfo[] {
  const triangles = partTriangles(model);
  const top = { list: [] as PartInfo[], depth: 0 };
  const inside: (typeof top)[] = [];
  model.parts.forEach(({ parent }, id) => {
    const outer = parent === NO_PART ? top : inside[parent];
    const info = { name: partName(model.parts, id), triangles: triangles[id], children: [] };
    outer.list.push(info);
    inside.push(outer.depth < MAX_NESTING ? { list: info.children, depth: outer.depth + 1 } : outer);
  });
  return top.list;
}
