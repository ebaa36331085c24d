/** The CPU's parts of a bake, as they run in a worker: before the GPU samples the source, and after. */
import { writeGlbParts, type GlbShape } from '../../formats/gltf/write.ts';
import { LOOK, PROBE_FLOATS } from '../../geometry/looks/appearance.ts';
import type { EncodedImage, Material } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, vertexNormals } from '../../geometry/meshes/normals.ts';
import { plainMaterial } from './baked-material.ts';

export interface VertexProbes {
  /** As in `Probes`. */
  readonly points: Float32Array<ArrayBuffer>;
  /** Between neighbouring ones. */
  readonly spacing: number;
}

export function runProbesTask(mesh: TriangleMesh): VertexProbes {
  const normals = vertexNormals(mesh);
  const points = new Float32Array((PROBE_FLOATS * normals.length) / 3);
  for (let at = 0; at < normals.length; at++) {
    points[2 * at - (at % 3)] = mesh.positions[at];
    points[2 * at - (at % 3) + 3] = normals[at];
  }
  return { points, spacing: Math.sqrt((3 * surfaceArea(mesh)) / normals.length) };
}

export interface PaintTask {
  readonly mesh: TriangleMesh;
  /** What its positions are stored relative to. */
  readonly origin: Vec3;
  /** One for each vertex. */
  readonly looks: Uint32Array;
  readonly sources: readonly Material[];
}

/** The mesh as a GLB, with a colour at each vertex and the source's mean finish. */
export function runPaintTask({ mesh, origin, looks, sources }: PaintTask): Promise<Blob> {
  const colors = new Uint32Array(looks.length / LOOK.words);
  let [roughness, metallic] = [0, 0];
  for (let vertex = 0; vertex < colors.length; vertex++) {
    colors[vertex] = looks[LOOK.words * vertex + LOOK.color] | 0xff000000;
    roughness += (looks[LOOK.words * vertex + LOOK.finish] >> 8) & 255;
    metallic += (looks[LOOK.words * vertex + LOOK.finish] >> 16) & 255;
  }
  const material = plainMaterial(roughness / colors.length, metallic / colors.length, sources);
  return runWriteTask({ shape: { ...mesh, colors: new Uint8Array(colors.buffer) }, origin, material });
}

export interface WriteTask {
  readonly shape: GlbShape;
  readonly origin: Vec3;
  readonly material: Material;
  readonly images?: readonly EncodedImage[];
}

export const runWriteTask = ({ shape, origin, material, images }: WriteTask): Promise<Blob> =>
  writeGlbParts([{ shape, material, transform: mat4.translation(origin) }], images);
