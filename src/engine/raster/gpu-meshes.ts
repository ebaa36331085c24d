import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import { elementCount, type Primitive } from '../../geometry/meshes/mesh.ts';
import type { Model } from '../../geometry/models/model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { UseAfterReleaseError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GeometryBuffers } from './geometry-buffers.ts';
import { uploadMaterials, type GpuMaterial } from './gpu-materials.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { LastingBindings } from './lasting-bindings.ts';
import { pointRadius } from './point-radius.ts';
import { splitPrimitive } from './split-primitive.ts';
import { uploadUniformTable } from './uniform-table.ts';

export interface PlacedGeometry {
  readonly geometry: GeometryBuffers;
  readonly material: GpuMaterial;
  readonly modelFromPrimitive: Mat4;
  /** If it moves while a shutter is open: `modelFromPrimitive` at even times from opening to closing. */
  readonly motion?: readonly Mat4[];
}

/** A primitive, or a piece of a large one, wherever it is placed. */
export interface Part {
  /** Index into the model's primitives. */
  readonly primitive: number;
  /** What was uploaded. */
  readonly shape: Primitive;
  readonly geometry: GeometryBuffers;
  readonly vertices: LastingBindings;
  readonly material: GpuMaterial;
  /** Indices into the model's placements. The two lists below run beside it. */
  readonly placements: readonly number[];
  readonly modelFromPrimitives: readonly Mat4[];
  readonly motions?: readonly PlacedGeometry['motion'][];
}

/** The placements of one part that one instanced draw can show: all of them mirror, or none does. */
export interface Batch extends Pick<Part, 'shape' | 'geometry' | 'vertices' | 'material' | 'modelFromPrimitives'> {
  readonly mirrored: boolean;
}

const VERTEX_GROUP = 1;

/** A model's triangles, lines and points on the GPU, with their materials. */
export class GpuMeshes {
  readonly parts: readonly Part[];
  /** In the same order in every pose. */
  readonly placed: readonly PlacedGeometry[];
  /** About what was scaled down or left out. */
  readonly warnings: string[];
  readonly #batches: readonly Batch[];
  /** Shared with its poses. */
  readonly #memory: { handles: HandleGroup | undefined };

  private constructor(parts: readonly Part[], warnings: string[], memory: { handles: HandleGroup | undefined }) {
    this.parts = parts;
    this.placed = parts.flatMap(({ geometry, material, modelFromPrimitives, motions }) =>
      modelFromPrimitives.map((modelFromPrimitive, i) => ({
        geometry,
        material,
        modelFromPrimitive,
        motion: motions?.[i],
      })),
    );
    this.warnings = warnings;
    this.#batches = parts.flatMap(batchesOf);
    this.#memory = memory;
  }

  /** If it fails, nothing stays allocated. */
  static async upload(gpu: Gpu, model: Model): Promise<GpuMeshes> {
    const handles = new HandleGroup();
    const warnings: string[] = [];
    try {
      const parts = await uploadParts(gpu, handles, model, warnings);
      await gpu.memory.settled();
      return new GpuMeshes(parts, warnings, { handles });
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  get batches(): readonly Batch[] {
    if (!this.#memory.handles) throw new UseAfterReleaseError('A mesh was drawn after its release');
    return this.#batches;
  }

  /** The same meshes in another pose, for as long as these live. */
  withParts(parts: readonly Part[]): GpuMeshes {
    return new GpuMeshes(parts, this.warnings, this.#memory);
  }

  release(): void {
    this.#memory.handles?.release();
    this.#memory.handles = undefined;
  }
}

function batchesOf(part: Part): Batch[] {
  return [false, true].flatMap((mirrored) => {
    const modelFromPrimitives = part.modelFromPrimitives.filter((matrix) => mat4.determinant(matrix) < 0 === mirrored);
    return modelFromPrimitives.length === 0 ? [] : { ...part, modelFromPrimitives, mirrored };
  });
}

async function uploadParts(gpu: Gpu, handles: HandleGroup, model: Model, warnings: string[]): Promise<Part[]> {
  const placementsOf = new Map<number, number[]>();
  model.placements.forEach(({ primitive }, placement) => {
    const whole = model.primitives[primitive];
    if (elementCount(whole) === 0 || bounds.isEmpty(whole.bounds)) return;
    if (!placementsOf.has(primitive)) placementsOf.set(primitive, []);
    placementsOf.get(primitive)!.push(placement);
  });
  if (placementsOf.size === 0) return [];

  const uploads = new PacedUploads(gpu);
  const upload = arrayUploader(uploads, handles);
  const pieces = [...placementsOf].flatMap(([primitive, placements]) => {
    const whole = model.primitives[primitive];
    const source = model.materials[whole.material];
    const modelFromPrimitives = placements.map((placement) => model.placements[placement].modelFromPrimitive);
    const uniform = partUniform(whole, source);
    return Array.from(splitPrimitive(whole, gpu.memory.maxBindingSize), (shape) => {
      const { geometry, buffers } = uploadPiece(shape, upload);
      return { part: { primitive, shape, geometry, placements, modelFromPrimitives }, buffers, source, uniform };
    });
  });
  await uploads.finish();
  const rows = pieces.map(({ uniform }) => uniform);
  const uniforms = await uploadUniformTable(gpu, handles, 'Part', rows);
  const sources = [...new Set(pieces.map(({ source }) => source))];
  const uploaded = await uploadMaterials(gpu, handles, sources, model.images, warnings);
  const materials = new Map(uploaded.map((material) => [material.source, material]));
  return pieces.map(({ part, buffers, source }, index) => ({
    ...part,
    vertices: new LastingBindings(VERTEX_GROUP, { ...buffers, part: uniforms[index] }),
    material: materials.get(source)!,
  }));
}

function partUniform(
  { kind, positions, normals, colors, uvs, bounds: box }: Primitive,
  material: Material,
): StructFields {
  // Points and lines with no normal and no colour of their own would be a flat silhouette.
  const isBare = !normals && !colors && material.baseColor.every((value, i) => value === DEFAULT_MATERIAL.baseColor[i]);
  return {
    hasNormals: !!normals,
    hasColors: !!colors,
    uvSets: uvs?.length ?? 0,
    pointRadius: kind === 'points' ? pointRadius(positions) : 0,
    depthCue: [...bounds.center(box), isBare ? bounds.longestSide(box) / 2 : 0],
  };
}

type ArrayUploader = (label: string, data: ArrayBufferView<ArrayBuffer>) => BufferHandle;

/** Primitives that share an array share its buffer. */
function arrayUploader(uploads: PacedUploads, handles: HandleGroup): ArrayUploader {
  const { STORAGE, INDEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = STORAGE | INDEX | COPY_SRC | COPY_DST;
  const buffers = new WeakMap<ArrayBufferView, BufferHandle>();
  return (label, data) => {
    if (!buffers.has(data)) buffers.set(data, handles.add(uploads.add({ label, owner: 'meshes', usage }, data)));
    return buffers.get(data)!;
  };
}

function paddedBounds({ radii, bounds: box }: Primitive): bounds.Bounds {
  const largest = radii?.reduce((a, b) => Math.max(a, b), 0) ?? 0;
  return {
    min: vec3.add(box.min, [-largest, -largest, -largest]),
    max: vec3.add(box.max, [largest, largest, largest]),
  };
}

function uploadPiece(
  piece: Primitive,
  upload: ArrayUploader,
): { geometry: GeometryBuffers; buffers: Record<string, BufferHandle> } {
  const positions = upload('positions', piece.positions);
  const indices = upload('indices', piece.indices);
  // A missing attribute is never read, but something must be bound in its place.
  const optional = (label: string, data?: ArrayBufferView<ArrayBuffer>): BufferHandle =>
    data ? upload(label, data) : positions;
  return {
    geometry: {
      kind: piece.kind,
      positions,
      indices,
      vertexCount: piece.positions.length / 3,
      elementCount: elementCount(piece),
      bounds: paddedBounds(piece),
      radii: piece.radii && upload('radii', piece.radii),
      normals: piece.normals && upload('normals', piece.normals),
      colors: piece.colors && upload('vertex colours', piece.colors),
      uvs: piece.uvs?.map((set) => upload('texture coordinates', set)),
    },
    buffers: {
      positions,
      indices,
      normals: optional('normals', piece.normals),
      colors: optional('vertex colours', piece.colors),
      radii: optional('radii', piece.radii),
      strandWords: optional('strand shading', piece.strands),
      firstUvs: optional('texture coordinates', piece.uvs?.[0]),
      secondUvs: optional('texture coordinates', piece.uvs?.[1]),
    },
  };
}
