// oxlint-disable-next-line no-restricted-imports -- only the types of what the loaders return
import type { Material, Mesh } from 'three';
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import type { Influences } from '../../geometry/animation/rig.ts';
import { srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import { refuse } from '../format-error.ts';
import { colorBytes } from '../mesh/colors.ts';
import type { Shape } from '../mesh/primitive.ts';
import { weldCorners } from '../mesh/weld-corners.ts';

export interface MeshShape {
  readonly source: Material | undefined;
  readonly shape: Shape & { readonly positions: Float32Array };
  readonly influences?: Influences;
}

const WIDTHS = { position: 3, normal: 3, uv: 2, uv1: 2, color: 3, skinIndex: 4, skinWeight: 4 };
type Attributes = Partial<Record<keyof typeof WIDTHS, Float32Array>>;

/** The loaders give each corner a vertex of its own. This makes one vertex of those that are equal. */
function welded(all: Attributes, corners: Uint32Array): { indices: Uint32Array; attributes: Attributes } {
  const columns = Object.entries(all).map(([name, values]) => ({
    name,
    values,
    width: WIDTHS[name as keyof Attributes],
    bits: new Int32Array(values.buffer, values.byteOffset, values.length),
  }));
  const buckets = corners.map((vertex) => {
    let hash = 0;
    for (const { bits, width } of columns)
      for (let i = 0; i < width; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ bits[width * vertex + i], 0x9e3779b1);
    return (hash >>> 4) % corners.length;
  });
  const alike = (a: number, b: number): boolean =>
    columns.every(({ bits, width }) => {
      for (let i = 0; i < width; i++) if (bits[width * corners[a] + i] !== bits[width * corners[b] + i]) return false;
      return true;
    });
  const { vertexOfCorner, cornerOfVertex } = weldCorners(buckets, alike, new Uint32Array(corners.length));
  const kept = gather(corners, 1, cornerOfVertex);
  const attributes = Object.fromEntries(columns.map(({ name, values, width }) => [name, gather(values, width, kept)]));
  return { indices: vertexOfCorner, attributes };
}

function influencesOf({ skinIndex, skinWeight }: Attributes, jointCount: number): Influences {
  if (!skinIndex || !skinWeight) refuse('its skin has no weights');
  const weights = skinWeight.map((weight) => (weight > 0 && weight < Infinity ? weight : 0));
  const joints = Uint32Array.from(skinIndex, (joint, at) => (weights[at] > 0 ? joint : 0));
  if (joints.some((joint) => joint > 0 && joint >= jointCount)) refuse('its skin names a joint that is missing');
  for (let first = 0; first < weights.length; first += 4) {
    const total = weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3];
    for (let at = first; at < first + 4; at++) weights[at] = jointCount > 0 ? weights[at] / (total || 1) : 0;
  }
  return { perVertex: 4, joints, weights };
}

function cornersByMaterial({ geometry, material }: Mesh): Map<Material | undefined, Uint32Array> {
  const corners = geometry.index
    ? Uint32Array.from(geometry.index.array)
    : sequence(geometry.attributes.position.count);
  if (!Array.isArray(material) || geometry.groups.length === 0) return new Map([[[material].flat()[0], corners]]);
  // Triangles that no group covers have no material.
  const slots = new Int32Array(corners.length).fill(-1);
  for (const { start, count, materialIndex = 0 } of geometry.groups) slots.fill(materialIndex, start, start + count);
  const lists = new Map<Material | undefined, number[]>();
  slots.forEach((slot, corner) => {
    if (!lists.get(material[slot])?.push(corners[corner])) lists.set(material[slot], [corners[corner]]);
  });
  return new Map(Array.from(lists, ([source, list]) => [source, Uint32Array.from(list)]));
}

/** One shape for each material of a mesh. With `jointCount`, also their influences. */
export function shapesOf(mesh: Mesh, jointCount?: number): MeshShape[] {
  const given = mesh.geometry.attributes;
  if (!(given.position?.count > 0)) return [];
  const all: Attributes = Object.fromEntries(
    Object.entries(WIDTHS)
      .filter(([name, width]) => given[name]?.array.length === width * given.position.count)
      .map(([name]) => [name, new Float32Array(given[name].array)]),
  );
  return Array.from(cornersByMaterial(mesh), ([source, corners]) => {
    const { indices, attributes } = welded(all, corners);
    const { position, normal, uv, uv1, color } = attributes;
    // The files' v runs up from the bottom row, and ours down from the top.
    const uvs = uv && (uv1 ? [uv, uv1] : [uv]).map((set) => set.map((value, i) => (i % 2 ? 1 - value : value) || 0));
    const colors = color && colorBytes(color.map(srgbFromLinear), 1);
    return {
      source,
      shape: { kind: 'triangles', positions: position!, indices, normals: normal, uvs, colors },
      influences: jointCount === undefined ? undefined : influencesOf(attributes, jointCount),
    };
  });
}
