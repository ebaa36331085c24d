import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

/** What a reader of the exported file would find. It shares no code with what it judges. */
export interface Verdict {
  /** All zero for a solid. */
  readonly faults: { readonly unpairedEdges: number; readonly pinchedVertices: number; readonly flatTriangles: number };
  /** The volume of each connected part, largest first. A cavity's is negative. */
  readonly parts: readonly number[];
  readonly volume: number;
  readonly genus: number;
}

export const NO_FAULTS: Verdict['faults'] = { unpairedEdges: 0, pinchedVertices: 0, flatTriangles: 0 };

/** With equal positions merged. */
export function merged({ positions, indices }: TriangleMesh): TriangleMesh {
  const words = new Int32Array(Float32Array.from(positions).map((value) => value + 0).buffer);
  const same = new Uint32Array(positions.length / 3);
  const slots = new Int32Array(2 * same.length + 1).fill(-1);
  for (let vertex = 0; vertex < same.length; vertex++) {
    const [x, y, z] = [words[3 * vertex], words[3 * vertex + 1], words[3 * vertex + 2]];
    let slot = ((x >>> 0) * 31 + (y >>> 0) * 1009 + (z >>> 0) * 65_537) % slots.length;
    for (let at; (at = 3 * slots[slot]) >= 0 && (words[at] !== x || words[at + 1] !== y || words[at + 2] !== z);)
      slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) slots[slot] = vertex;
    same[vertex] = slots[slot];
  }
  return { positions, indices: indices.map((vertex) => same[vertex]) };
}

export function judge(mesh: TriangleMesh): Verdict {
  const { positions, indices } = merged(mesh);
  const faults = { ...NO_FAULTS };
  // For each vertex, the far edge of each of its triangles.
  const fans: Map<number, number>[] = [];
  const volumes = new Float64Array(positions.length / 3);
  const apex = vec3.at(positions, 0);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vec3.subtract(vec3.at(positions, indices[i + corner]), apex));
    if (vec3.length(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))) === 0) faults.flatTriangles++;
    volumes[indices[i]] += vec3.dot(a, vec3.cross(b, c)) / 6;
    for (let corner = 0; corner < 3; corner++) {
      const fan = (fans[indices[i + corner]] ??= new Map());
      if (fan.has(indices[i + ((corner + 1) % 3)])) faults.unpairedEdges++;
      fan.set(indices[i + ((corner + 1) % 3)], indices[i + ((corner + 2) % 3)]);
    }
  }

  const parts: number[] = [];
  const seen = new Set<number>();
  fans.forEach((fan, vertex) => {
    for (const other of fan.keys()) if (!fans[other].has(vertex)) faults.unpairedEdges++;
    const around = new Set([fan.keys().next().value]);
    for (const other of around) around.add(fan.get(other!));
    if (around.size !== fan.size) faults.pinchedVertices++;
    if (seen.has(vertex)) return;
    const part = new Set([vertex]);
    let volume = 0;
    for (const member of part) {
      seen.add(member);
      volume += volumes[member];
      for (const other of fans[member].keys()) part.add(other);
    }
    parts.push(volume);
  });
  const eulerCharacteristic = seen.size - indices.length / 6;
  return {
    faults,
    parts: parts.sort((a, b) => b - a),
    volume: parts.reduce((sum, volume) => sum + volume, 0),
    genus: parts.length - eulerCharacteristic / 2,
  };
}
