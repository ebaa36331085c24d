/** The CPU's parts of a bake, as they run in a worker: before the GPU samples the source, and after. */
import { writeGlbParts } from '../../formats/gltf/write.ts';
import { LOOK, PROBE_FLOATS, type Probes } from '../../geometry/looks/appearance.ts';
import type { Material } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, vertexNormals } from '../../geometry/meshes/normals.ts';
import { openAsset } from '../open.ts';
import { meanMaterial, texturedMaterial, wordOfEach } from './baked-material.ts';
import { assignTexels, forEachTexel, UNUSED } from './texels.ts';
import type { Atlas } from './unwrap.ts';

/** A mesh that waits for its look. */
export type Bare = { readonly origin: Vec3 } & (
  | { readonly mesh: TriangleMesh; readonly triangleOfTexel?: undefined }
  | { readonly mesh: Atlas; readonly triangleOfTexel: Int32Array<ArrayBuffer> }
);

export interface LayoutTask {
  readonly glb: Blob;
  /** Without it, the probes are the vertices. */
  readonly textureSide?: number;
}

export interface Layout {
  readonly bare: Bare;
  readonly probes: Probes;
  /** Between neighbouring probes. */
  readonly spacing: number;
}

function vertexProbes(mesh: TriangleMesh): Float32Array<ArrayBuffer> {
  const normals = vertexNormals(mesh);
  return new Float32Array(2 * normals.length).map(
    (_, at) => (at % PROBE_FLOATS < 3 ? mesh.positions : normals)[3 * Math.floor(at / PROBE_FLOATS) + (at % 3)],
  );
}

export async function runLayoutTask(
  { glb, textureSide }: LayoutTask,
  onProgress: (share: number) => void,
): Promise<Layout> {
  const path = 'result.glb';
  const { mesh, origin } = mergeTriangles(await openAsset({ name: path, entry: path, files: [{ path, blob: glb }] }));
  const layout = (bare: Bare, points: Float32Array<ArrayBuffer>): Layout => ({
    bare,
    probes: { points, origin },
    spacing: Math.sqrt((surfaceArea(mesh) * PROBE_FLOATS) / points.length),
  });
  if (!textureSide) return layout({ mesh, origin }, vertexProbes(mesh));

  onProgress(0.1);
  const atlas = await (await import('./unwrap.ts')).unwrap(mesh, textureSide);
  onProgress(0.7);
  const triangleOfTexel = assignTexels(atlas);
  const used = triangleOfTexel.reduce((count, triangle) => count + Number(triangle !== UNUSED), 0);
  const points = new Float32Array(PROBE_FLOATS * used);
  forEachTexel(atlas, triangleOfTexel, (probe, index) => points.set(probe, PROBE_FLOATS * index));
  return layout({ mesh: atlas, origin, triangleOfTexel }, points);
}

export interface DressTask {
  readonly bare: Bare;
  /** One for each probe. Without them, the mesh takes the first source material as it is. */
  readonly looks?: Uint32Array;
  readonly sources: readonly Material[];
}

/** The mesh with its look, as a GLB. */
export async function runDressTask({ bare, looks, sources }: DressTask): Promise<Blob> {
  const transform = mat4.translation(bare.origin);
  const { positions, indices } = bare.mesh;
  if (!looks) return writeGlbParts([{ shape: { positions, indices }, material: sources[0], transform }]);
  if (!bare.triangleOfTexel) {
    const colors = new Uint8Array(wordOfEach(looks, LOOK.color).map((color) => color | 0xff000000).buffer);
    return writeGlbParts([
      { shape: { positions, indices, colors }, material: meanMaterial(looks, sources), transform },
    ]);
  }
  const { material, images } = await texturedMaterial(bare.mesh, bare.triangleOfTexel, looks, sources);
  return writeGlbParts([{ shape: { ...bare.mesh, uvs: [bare.mesh.uvs] }, material, transform }], images);
}
