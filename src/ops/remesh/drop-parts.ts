import type { QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import { findParts, keepParts, nearestVertex, type Part } from '../../geometry/meshes/quad-parts.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';

const encloses = ({ box }: Part, { box: inner }: Part): boolean =>
  box.min.every((low, axis) => low <= inner.min[axis] && inner.max[axis] <= box.max[axis]);

/** Without the small parts and the picked ones, whose points are in the mesh's coordinates. A cavity goes with its part. */
export function dropParts(
  mesh: QuadMesh,
  { minPart = 0, drop = [] }: Pick<RemeshSettings, 'minPart' | 'drop'>,
): { mesh: QuadMesh; dropped: number } {
  if (minPart === 0 && drop.length === 0) return { mesh, dropped: 0 };
  const found = findParts(mesh);
  const { parts, partOf } = found;
  const bodies = parts.filter(({ volume }) => volume >= 0).sort((a, b) => a.volume - b.volume);
  const bodyOf = (part: Part): Part =>
    (part.volume < 0 && bodies.find((body) => body.volume > -part.volume && encloses(body, part))) || part;
  const picked = new Set(drop.map((point) => bodyOf(parts[partOf[nearestVertex(mesh.positions, point)]])));
  const left = bodies.filter((body) => !picked.has(body));
  if (left.length === 0) throw new Error('dropping the picked parts would leave nothing');
  const kept = new Set(left.filter(({ volume }) => volume >= minPart * left.at(-1)!.volume));
  const stays = parts.map((part) => kept.has(bodyOf(part)));
  return { mesh: keepParts(mesh, found, stays), dropped: bodies.length - kept.size };
}
