/** Puts primitives on the GPU. Small ones lie end to end in shared buffers, so that one draw call can show many. */
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { elementCount, type Primitive } from '../../geometry/meshes/mesh.ts';
import type { Model } from '../../geometry/models/model.ts';
import { pointRadius } from '../../geometry/points/point-radius.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GeometryBuffers } from './geometry-buffers.ts';
import { LastingBindings } from './lasting-bindings.ts';
import { splitPrimitive } from './split-primitive.ts';
import { uploadUniformTable } from './uniform-table.ts';

/** A primitive on the GPU, or a share of one that is larger than a binding. */
export interface Piece {
  /** Index into the model's primitives. */
  readonly primitive: number;
  /** What was uploaded. */
  readonly shape: Primitive;
  readonly geometry: GeometryBuffers;
  /** The pieces of one pack have the same object here. */
  readonly vertices: LastingBindings;
  /** How many pieces come before it in its pack. */
  readonly ordinal: number;
}

/** The primitives that are uploaded and evicted together. */
export interface GeometryPlan {
  readonly primitives: readonly number[];
  /** They are copied into one pack. Otherwise each is a pack of its own. */
  readonly isJoined: boolean;
}

type Member = Pick<Piece, 'primitive' | 'shape'>;

/** One set of buffers, before it has its uniform. */
interface Pack {
  readonly members: readonly Member[];
  readonly geometry: GeometryBuffers;
  readonly buffers: Readonly<Record<string, BufferHandle>>;
  readonly uniform: StructFields;
}

const VERTEX_GROUP = 1;

/** Points and lines with no normal and no colour of their own would be a flat silhouette, so they darken with distance. */
export const hasDepthCue = ({ kind, normals, colors }: Primitive, { baseColor }: Material): boolean =>
  kind !== 'triangles' && !normals && !colors && baseColor.every((value, i) => value === DEFAULT_MATERIAL.baseColor[i]);

/** The pieces of each plan, in the order of its primitives. */
export async function uploadPieces(
  gpu: Gpu,
  handles: HandleGroup,
  model: Model,
  plans: readonly GeometryPlan[],
): Promise<Piece[][]> {
  if (plans.length === 0) return [];
  const uploads = new PacedUploads(gpu);
  const upload = arrayUploader(uploads, handles);
  const packsOfPlans: Pack[][] = [];
  for (const { primitives, isJoined } of plans) {
    const members = primitives.map((primitive) => ({ primitive, shape: model.primitives[primitive] }));
    if (isJoined) {
      packsOfPlans.push([joinedPack(members, model, upload)]);
      // This frees the joined arrays, and lets the page answer, before the next are made.
      await uploads.finish();
    } else {
      packsOfPlans.push(members.flatMap((member) => ownPacks(member, model, upload, gpu.memory.maxBindingSize)));
    }
  }
  await uploads.finish();
  const rows = packsOfPlans.flat().map(({ uniform }) => uniform);
  const uniforms = (await uploadUniformTable(gpu, handles, 'Pack', rows)).values();
  return packsOfPlans.map((packs) =>
    packs.flatMap((pack) =>
      piecesOf(pack, new LastingBindings(VERTEX_GROUP, { ...pack.buffers, vertexPack: uniforms.next().value! })),
    ),
  );
}

function piecesOf({ members, geometry: whole }: Pack, vertices: LastingBindings): Piece[] {
  let end = 0;
  return members.map(({ primitive, shape }, ordinal) => {
    const count = elementCount(shape);
    const geometry = { ...whole, firstElement: end, elementCount: count, bounds: paddedBounds(shape) };
    end += count;
    return { primitive, shape, geometry, vertices, ordinal };
  });
}

function ownPacks({ primitive, shape: whole }: Member, model: Model, upload: ArrayUploader, maxBytes: number): Pack[] {
  const uniform = packUniform(whole, model, false);
  return Array.from(splitPrimitive(whole, maxBytes), (shape) => ({
    members: [{ primitive, shape }],
    uniform,
    ...uploadArrays(shape, upload),
  }));
}

function copyShifted(from: Uint32Array, shift: number, to: Uint32Array, at: number): void {
  for (let i = 0; i < from.length; i++) to[at + i] = from[i] + shift;
}

/** The members have the same kind and the same attributes. */
function joinedPack(members: readonly Member[], model: Model, upload: ArrayUploader): Pack {
  const [{ shape: first }] = members;
  const vertexCount = members.reduce((sum, { shape }) => sum + shape.positions.length / 3, 0);
  const joined = {
    ...first,
    positions: new Float32Array(3 * vertexCount),
    indices: new Uint32Array(members.reduce((sum, { shape }) => sum + shape.indices.length, 0)),
    normals: first.normals && new Float32Array(3 * vertexCount),
    colors: first.colors && new Uint8Array(4 * vertexCount),
    uvs: first.uvs?.map(() => new Float32Array(2 * vertexCount)),
  };
  const pieceOfVertex = new Uint32Array(vertexCount);
  let [vertex, index] = [0, 0];
  members.forEach(({ shape: { positions, indices, normals, colors, uvs } }, ordinal) => {
    joined.positions.set(positions, 3 * vertex);
    joined.normals?.set(normals!, 3 * vertex);
    joined.colors?.set(colors!, 4 * vertex);
    joined.uvs?.forEach((set, i) => set.set(uvs![i], 2 * vertex));
    copyShifted(indices, vertex, joined.indices, index);
    index += indices.length;
    pieceOfVertex.fill(ordinal, vertex, (vertex += positions.length / 3));
  });
  return { members, uniform: packUniform(first, model, true), ...uploadArrays(joined, upload, pieceOfVertex) };
}

function packUniform(shape: Primitive, { materials }: Model, isJoined: boolean): StructFields {
  const { kind, normals, colors, uvs, material, bounds: box } = shape;
  return {
    isJoined,
    hasNormals: !!normals,
    hasColors: !!colors,
    uvSets: uvs?.length ?? 0,
    pointRadius: kind === 'points' ? (shape.pointRadius ?? pointRadius([shape])) : 0,
    depthCue: [...bounds.center(box), hasDepthCue(shape, materials[material]) ? bounds.longestSide(box) / 2 : 0],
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

/** It is a copy even without radii. The boxes of a pack then lie together in memory, where a layout reads them much faster. */
function paddedBounds({ radii, bounds: box }: Primitive): bounds.Bounds {
  const largest = radii?.reduce((a, b) => Math.max(a, b), 0) ?? 0;
  return {
    min: vec3.add(box.min, [-largest, -largest, -largest]),
    max: vec3.add(box.max, [largest, largest, largest]),
  };
}

function uploadArrays(
  shape: Primitive,
  upload: ArrayUploader,
  pieceOfVertex?: Uint32Array<ArrayBuffer>,
): Pick<Pack, 'geometry' | 'buffers'> {
  const positions = upload('positions', shape.positions);
  const indices = upload('indices', shape.indices);
  // A missing attribute is never read, but something must be bound in its place.
  const optional = (label: string, data?: ArrayBufferView<ArrayBuffer>): BufferHandle =>
    data ? upload(label, data) : positions;
  return {
    geometry: {
      kind: shape.kind,
      positions,
      indices,
      vertexCount: shape.positions.length / 3,
      firstElement: 0,
      elementCount: elementCount(shape),
      bounds: shape.bounds,
      radii: shape.radii && upload('radii', shape.radii),
      normals: shape.normals && upload('normals', shape.normals),
      colors: shape.colors && upload('vertex colours', shape.colors),
      uvs: shape.uvs?.map((set) => upload('texture coordinates', set)),
    },
    buffers: {
      positions,
      indices,
      normals: optional('normals', shape.normals),
      colors: optional('vertex colours', shape.colors),
      radii: optional('radii', shape.radii),
      strandWords: optional('strand shading', shape.strands),
      intensities: optional('intensities', shape.intensities),
      classes: optional('classes', shape.classes),
      firstUvs: optional('texture coordinates', shape.uvs?.[0]),
      secondUvs: optional('texture coordinates', shape.uvs?.[1]),
      pieceOfVertex: optional("vertices' pieces", pieceOfVertex),
    },
  };
}
