import {
  Document,
  WebIO,
  type Accessor,
  type GLTF,
  type Mesh,
  type Node,
  type Primitive as GltfPrimitive,
  type mat4 as GltfMatrix,
} from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import type { Light } from '../../geometry/looks/light.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import {
  forMovedVertices,
  grainUvSet,
  texturesOf,
  type EncodedImage,
  type Material,
} from '../../geometry/looks/material.ts';
import { reverseWinding, transformPoints } from '../../geometry/meshes/merge-triangles.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { vertexTangents } from '../../geometry/meshes/tangents.ts';
import { transformNormals } from '../../geometry/meshes/transform-normals.ts';
import { linearColors } from './write-bare.ts';
import { writeLight } from './write-lights.ts';
import { materialWriter } from './write-material.ts';
import { nodeBelow } from './write-nodes.ts';

/** Triangles, unless it names another kind. */
export type GlbShape = Omit<Primitive, 'kind' | 'material' | 'bounds'> & Partial<Pick<Primitive, 'kind'>>;

/** Parts with the very same shape and material share a mesh. */
export interface GlbPart {
  readonly shape: GlbShape;
  readonly material: Material;
  readonly transform: mat4.Mat4;
  /** An index into the nodes. Without one, it gets a node of its own. */
  readonly node?: number;
}

export interface GlbNode {
  readonly name?: string;
  /** An earlier node, or -1. */
  readonly parent: number;
  /** To the scene. A node with a mesh takes the mesh's transform instead. */
  readonly transform: mat4.Mat4;
  /** As `Part.isBody`. It is written into the node's extras. */
  readonly isBody?: boolean;
}

const MODES = { points: 0, lines: 1, triangles: 4 } as const;

/** The same part, with its transform applied to its vertices. */
function applied({ shape, material, transform }: GlbPart): GlbPart {
  const positions = new Float32Array(shape.positions.length);
  transformPoints(transform, shape.positions, positions);
  const indices = shape.indices.slice();
  if (mat4.determinant(transform) < 0 && (shape.kind ?? 'triangles') === 'triangles') reverseWinding(indices);
  const normals = transformNormals(transform, shape.normals);
  return {
    shape: {
      ...shape,
      positions,
      indices,
      normals,
      radii: shape.radii?.map((radius) => radius * mat4.meanScale(transform)),
    },
    material: forMovedVertices(material, transform),
    transform: mat4.IDENTITY,
  };
}

/** A texture's set must exist. As on screen, the first stands in for a missing second, and zeros for the first. */
function uvSetsOf({ shape: { uvs = [], positions }, material }: GlbPart): Float32Array<ArrayBuffer>[] {
  const length = Math.max(uvs.length, ...texturesOf(material).map(({ uvSet }) => uvSet + 1));
  return Array.from({ length }, (_, set) =>
    (uvs[set] ?? uvs[0] ?? new Float32Array((2 * positions.length) / 3)).map((value) =>
      Number.isFinite(value) ? value : 0,
    ),
  );
}

function primitiveWriter(document: Document, images: readonly EncodedImage[]): (part: GlbPart) => GltfPrimitive {
  const buffer = document.createBuffer();
  const writeMaterial = materialWriter(document, images);
  // Copies of an object share their arrays, whatever their materials.
  const written = new Map<unknown, Accessor>();
  const accessor = (type: GLTF.AccessorType, array: Parameters<Accessor['setArray']>[0]): Accessor =>
    written.get(array) ??
    written.set(array, document.createAccessor('', buffer).setType(type).setArray(array)).get(array)!;
  return (part) => {
    const { kind = 'triangles', positions, indices, normals, colors, radii, intensities, classes } = part.shape;
    const primitive = document.createPrimitive().setMode(MODES[kind]).setMaterial(writeMaterial(part.material));
    primitive.setAttribute('POSITION', accessor('VEC3', positions));
    if (kind !== 'points') primitive.setIndices(accessor('SCALAR', indices));
    if (normals) primitive.setAttribute('NORMAL', accessor('VEC3', normals));
    const uvSets = uvSetsOf(part);
    uvSets.forEach((uvs, set) => primitive.setAttribute(`TEXCOORD_${set}`, accessor('VEC2', uvs)));
    // Viewers work out tangents for a normal map, but not for anisotropy alone.
    const grainUvs = part.material.anisotropy && !part.material.normalTexture && uvSets[grainUvSet(part.material)];
    if (kind === 'triangles' && normals && grainUvs)
      primitive.setAttribute('TANGENT', accessor('VEC4', vertexTangents(part.shape, normals, grainUvs)));
    if (colors) {
      const linear = linearColors(colors);
      primitive.setAttribute('COLOR_0', accessor('VEC4', linear).setNormalized(true));
    }
    if (radii) primitive.setAttribute('_RADIUS', accessor('SCALAR', radii));
    if (intensities) primitive.setAttribute('_INTENSITY', accessor('SCALAR', intensities).setNormalized(true));
    if (classes) primitive.setAttribute('_CLASSIFICATION', accessor('SCALAR', classes));
    return primitive;
  };
}

/** Writes one mesh for all lists of parts that have the very same shapes and materials. */
function meshWriter(document: Document, images: readonly EncodedImage[]): (parts: readonly GlbPart[]) => Mesh {
  const writePrimitive = primitiveWriter(document, images);
  const [numbers, meshes] = [new Map<object, number>(), new Map<string, Mesh>()];
  const numberOf = (item: object): number => numbers.get(item) ?? numbers.set(item, numbers.size).size - 1;
  return (parts) => {
    const key = parts.flatMap(({ shape, material }) => [numberOf(shape), numberOf(material)]).join();
    if (!meshes.has(key))
      meshes.set(
        key,
        parts.reduce((mesh, part) => mesh.addPrimitive(writePrimitive(part)), document.createMesh()),
      );
    return meshes.get(key)!;
  };
}

/** The nodes keep their order, and no others come between them. A texture whose picture is not one of `GLTF_IMAGE_TYPES` is left out. */
export async function writeGlbParts(
  parts: readonly GlbPart[],
  images: readonly EncodedImage[] = [],
  lights: readonly Light[] = [],
  nodes: readonly GlbNode[] = [],
): Promise<Blob> {
  const document = new Document();
  document.getRoot().getAsset().generator = 'Tessera';
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const writeMesh = meshWriter(document, images);
  const all = nodes.map((node) => ({ ...node, own: [] as GlbPart[] }));
  for (const part of parts) {
    if (part.node === undefined) all.push({ parent: -1, transform: part.transform, own: [part] });
    else all[part.node].own.push(part);
  }
  const written: { node: Node; sceneFromNode: mat4.Mat4 }[] = [];
  for (const { name, parent, transform, isBody, own } of all) {
    const above = written[parent] ?? { node: scene, sceneFromNode: mat4.IDENTITY };
    const { parentFromNode, sceneFromNode } = nodeBelow(above.sceneFromNode, own[0]?.transform ?? transform);
    const node = document.createNode(name).setMatrix([...parentFromNode] as GltfMatrix);
    if (isBody) node.setExtras({ tesseraBody: true });
    const inNode = (part: GlbPart): GlbPart =>
      part.transform.every((value, at) => value === sceneFromNode[at])
        ? part
        : applied({ ...part, transform: mat4.multiply(mat4.invert(sceneFromNode), part.transform) });
    if (own.length > 0) node.setMesh(writeMesh(own.map(inNode)));
    above.node.addChild(node);
    written.push({ node, sceneFromNode });
  }
  for (const light of lights) scene.addChild(writeLight(document, light));
  const io = new WebIO().registerExtensions(ALL_EXTENSIONS);
  return new Blob([await io.writeBinary(document)], { type: 'model/gltf-binary' });
}
