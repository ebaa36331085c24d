import * as bounds from '../../geometry/bounds.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Mat4 } from '../../geometry/mat4.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/material.ts';
import { elementCount, type Primitive } from '../../geometry/mesh.ts';
import type { Model } from '../../geometry/model.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { UseAfterReleaseError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GeometryBuffers } from './geometry-buffers.ts';
import { uploadMaterials, type GpuMaterial } from './gpu-materials.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { LastingBindings } from './lasting-bindings.ts';
import { passesFor, type Passes } from './pipelines.ts';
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

/** The placements of one part (a primitive, or a piece of a large one) that one instanced draw can show. */
export interface Batch {
  readonly geometry: GeometryBuffers;
  readonly vertices: LastingBindings;
  readonly material: GpuMaterial;
  readonly modelFromPrimitives: readonly Mat4[];
  /** For an object whose own transform does not mirror, and for one whose transform does. */
  readonly passes: readonly [Passes, Passes];
}

const VERTEX_GROUP = 1;

/** A model's triangles, lines and points on the GPU, with their materials. */
export class GpuMeshes {
  readonly placed: readonly PlacedGeometry[];
  /** About textures that were scaled down or left out. */
  readonly warnings: string[];
  readonly #batches: readonly Batch[];
  #handles: HandleGroup | undefined;

  private constructor(batches: readonly Batch[], warnings: string[], handles: HandleGroup) {
    this.placed = batches.flatMap(({ geometry, material, modelFromPrimitives }) =>
      modelFromPrimitives.map((modelFromPrimitive) => ({ geometry, material, modelFromPrimitive })),
    );
    this.warnings = warnings;
    this.#batches = batches;
    this.#handles = handles;
  }

  /** If it fails, nothing stays allocated. */
  static async upload(gpu: Gpu, model: Model): Promise<GpuMeshes> {
    const handles = new HandleGroup();
    const warnings: string[] = [];
    try {
      const batches = await uploadBatches(gpu, handles, model, warnings);
      await gpu.memory.settled();
      return new GpuMeshes(batches, warnings, handles);
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  get batches(): readonly Batch[] {
    if (!this.#handles) throw new UseAfterReleaseError('A mesh was drawn after its release');
    return this.#batches;
  }

  release(): void {
    this.#handles?.release();
    this.#handles = undefined;
  }
}

async function uploadBatches(gpu: Gpu, handles: HandleGroup, model: Model, warnings: string[]): Promise<Batch[]> {
  const placements = new Map<Primitive, Mat4[]>();
  for (const { primitive: index, modelFromPrimitive } of model.placements) {
    const primitive = model.primitives[index];
    if (elementCount(primitive) === 0 || bounds.isEmpty(primitive.bounds)) continue;
    if (!placements.has(primitive)) placements.set(primitive, []);
    placements.get(primitive)!.push(modelFromPrimitive);
  }
  if (placements.size === 0) return [];

  const upload = arrayUploader(gpu, handles);
  const parts = [...placements].flatMap(([primitive, matrices]) => {
    const source = model.materials[primitive.material];
    const uniform = partUniform(primitive, source);
    return Array.from(splitPrimitive(primitive, gpu.memory.maxBindingSize), (piece) => ({
      ...uploadPiece(piece, upload),
      source,
      uniform,
      matrices,
    }));
  });
  const rows = parts.map(({ uniform }) => uniform);
  const uniforms = await uploadUniformTable(gpu, handles, 'Part', rows);
  const sources = [...new Set(parts.map(({ source }) => source))];
  const uploaded = await uploadMaterials(gpu, handles, sources, model.images, warnings);
  const materials = new Map(uploaded.map((material) => [material.source, material]));

  return parts.flatMap(({ geometry, buffers, source, matrices }, index) => {
    const vertices = new LastingBindings(VERTEX_GROUP, { ...buffers, part: uniforms[index] });
    const material = materials.get(source)!;
    return [false, true].flatMap((mirrored): Batch[] => {
      const modelFromPrimitives = matrices.filter((matrix) => mat4.determinant(matrix) < 0 === mirrored);
      if (modelFromPrimitives.length === 0) return [];
      const passes = [
        passesFor(geometry.kind, material, mirrored),
        passesFor(geometry.kind, material, !mirrored),
      ] as const;
      return [{ geometry, vertices, material, modelFromPrimitives, passes }];
    });
  });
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
function arrayUploader(gpu: Gpu, handles: HandleGroup): ArrayUploader {
  const { STORAGE, INDEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = STORAGE | INDEX | COPY_SRC | COPY_DST;
  const buffers = new WeakMap<ArrayBufferView, BufferHandle>();
  return (label, data) => {
    if (!buffers.has(data)) buffers.set(data, handles.add(gpu.memory.upload({ label, owner: 'meshes', usage }, data)));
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
      firstUvs: optional('texture coordinates', piece.uvs?.[0]),
      secondUvs: optional('texture coordinates', piece.uvs?.[1]),
    },
  };
}
