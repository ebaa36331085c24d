/** A sheet has a rim but no inside, so filling that would give a solid of no thickness. It is given a back instead. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import { surfaceArea } from '../../geometry/meshes/normals.ts';
import { append, patchAreas, patchesOf } from './connections.ts';
import { faceOf, STYLE, type EditMesh, type Style } from './edit-mesh.ts';
import { offsetsOf } from './offsets.ts';
import type { HoleRim } from './rims.ts';

/** A patch is a sheet if it has less than this many times the area within its rims. A hemisphere has 2. */
const BULGE = 1.05;
/** A sheet is a scrap if it is smaller than a square whose side is this share of the mesh's size. */
const SCRAP = 1 / 100;
/** Scraps that together have more than this share of the area are what the model is made of, and stay. */
const MOST_SCRAPPED = 0.01;

export interface Sheet {
  readonly faces: readonly number[];
  readonly rims: readonly HoleRim[];
  readonly area: number;
}

export function findSheets(mesh: EditMesh, rims: readonly HoleRim[]): Sheet[] {
  if (rims.length === 0) return [];
  const patches = patchesOf(mesh);
  const [areas, rimsOf] = [patchAreas(mesh, patches), new Map<number, HoleRim[]>()];
  const isMixed = new Set<number>();
  for (const rim of rims) {
    const beside = new Set(rim.faces.map((face) => patches[face]));
    if (beside.size > 1 || rim.isCrowded) for (const patch of beside) isMixed.add(patch);
    append(rimsOf, patches[rim.faces[0]], rim);
  }
  const sheets = new Map<number, Sheet & { faces: number[] }>();
  for (const [patch, own] of rimsOf) {
    const spanned = vec3.length(own.map(({ areaNormal }) => areaNormal).reduce(vec3.add));
    if (areas[patch] <= BULGE * spanned && !isMixed.has(patch))
      sheets.set(patch, { faces: [], rims: own, area: areas[patch] });
  }
  if (sheets.size > 0) patches.forEach((patch, face) => sheets.get(patch)?.faces.push(face));
  return [...sheets.values()];
}

/** Scraps are removed. The caller must compact the mesh. Returns how many sheets got a back. */
export function backSheets(mesh: EditMesh, sheets: readonly Sheet[], thickness: number, style?: Style): number {
  if (sheets.length === 0) return 0;
  const [{ around }, offsets] = [mesh, offsetsOf(mesh)];
  const scraps = new Set(style === undefined ? sheets.filter(({ area }) => area < (SCRAP * mesh.size) ** 2) : []);
  if ([...scraps].reduce((sum, { area }) => sum + area, 0) > MOST_SCRAPPED * surfaceArea(mesh)) scraps.clear();
  for (const sheet of sheets) {
    const { faces } = sheet;
    if (scraps.has(sheet)) {
      for (const face of faces) mesh.remove(face);
      continue;
    }
    const backs = new Map<number, number>();
    const backOf = (vertex: number): number => {
      if (!backs.has(vertex))
        backs.set(
          vertex,
          mesh.addVertex(vec3.add(mesh.point(vertex), vec3.scale(vec3.at(offsets, vertex), -thickness))),
        );
      return backs.get(vertex)!;
    };
    for (const corner of faces.flatMap((face) => [3 * face, 3 * face + 1, 3 * face + 2])) {
      const [[a, b, c], source] = [mesh.fromCorner(corner), mesh.sources[faceOf(corner)]];
      if (corner % 3 === 0) mesh.addFace([a, c, b].map(backOf), { source, style: style ?? STYLE.own });
      if (around[corner] !== corner) continue;
      mesh.addFace([b, a, backOf(a)], { source, style: style ?? STYLE.flat });
      mesh.addFace([b, backOf(a), backOf(b)], { source, style: style ?? STYLE.flat });
    }
  }
  return sheets.length - scraps.size;
}
