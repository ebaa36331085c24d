/** Splits the meshes of a glTF's nodes within the file. The pieces keep their skins, morphs and variants. */
import type { GLTF } from '@gltf-transform/core';
import { passMorphsOn } from '../../formats/gltf/draft/hierarchy.ts';
import { withOrigins, type DraftMeshes } from '../../formats/gltf/draft/meshes.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { checkPieceCount, pieceName, piecesIn, refuseToSplit } from './pieces.ts';

interface SplitMesh {
  readonly pieces: readonly number[];
  /** A mesh of its points and lines, if it has any. */
  readonly rest?: number;
}

function splitMesh(meshes: DraftMeshes, index: number): SplitMesh {
  const all = meshes.draft.json.meshes!;
  const whole = all[index];
  const triangles = meshes.gltf.meshes[index].primitives.flatMap((source, at) => {
    const read = meshes.read(source);
    return read?.kind === 'triangles' ? { read, stored: whole.primitives[at] } : [];
  });
  const placements = triangles.map((_, primitive) => ({ part: 0, primitive, modelFromPrimitive: IDENTITY }));
  const addMesh = (primitives: GLTF.IMeshPrimitive[]): number =>
    all.push({ ...structuredClone(whole), primitives }) - 1;
  const pieces = piecesIn({ ...EMPTY_MODEL, primitives: triangles.map(({ read }) => read), placements }).map((shares) =>
    addMesh(
      shares.map(({ from, indices }) => {
        const { read, stored } = triangles[from];
        const piece = withOrigins({ kind: 'triangles', positions: read.positions, indices })!;
        return meshes.withTriangles(stored, piece.indices, gather(read.origins, 1, piece.origins));
      }),
    ),
  );
  const others = whole.primitives.filter((each) => !triangles.some(({ stored }) => stored === each));
  return { pieces, rest: pieces.length > 0 && others.length > 0 ? addMesh(structuredClone(others)) : undefined };
}

/** Each of these nodes that is in several pieces gets them as its first children, which are returned. */
export function splitNodes(meshes: DraftMeshes, wanted: readonly number[]): number[] {
  const { json } = meshes.draft;
  const [known, piecesOf] = [new Map<number, SplitMesh>(), new Map<number, number[]>()];
  let total = 0;
  for (const index of wanted) {
    const node = json.nodes![index];
    const { mesh, skin, weights } = node;
    if (mesh === undefined) continue;
    if (!known.has(mesh)) known.set(mesh, splitMesh(meshes, mesh));
    const { pieces, rest } = known.get(mesh)!;
    if (pieces.length === 0) continue;
    checkPieceCount((total += pieces.length));
    const name = node.name || json.meshes![mesh].name;
    const added = pieces.map(
      (piece, at) => json.nodes!.push({ name: pieceName(name, at), mesh: piece, skin, weights }) - 1,
    );
    piecesOf.set(index, added);
    Object.assign(node, { name, mesh: rest, children: [...added, ...(node.children ?? [])] });
    if (rest === undefined) Object.assign(node, { skin: undefined, weights: undefined });
  }
  if (total === 0) refuseToSplit();
  passMorphsOn(json, piecesOf);
  return [...piecesOf.values()].flat();
}
