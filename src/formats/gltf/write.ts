import { Document, WebIO, type Accessor, type GLTF, type Primitive } from '@gltf-transform/core';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/material.ts';
import type { TriangleMesh } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../geometry/vec3.ts';

export interface GlbPart extends TriangleMesh {
  readonly normals?: Float32Array<ArrayBuffer>;
  /** Its factors are written; textures are not. */
  readonly material: Material;
  readonly translation: Vec3;
}

function toPrimitive(document: Document, { positions, normals, indices, material }: GlbPart): Primitive {
  const accessor = (type: GLTF.AccessorType, array: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>): Accessor =>
    document.createAccessor('', document.getRoot().listBuffers()[0]).setType(type).setArray(array);
  const look = document
    .createMaterial(material.name)
    .setBaseColorFactor([...material.baseColor])
    .setMetallicFactor(material.metallic)
    .setRoughnessFactor(material.roughness)
    .setEmissiveFactor([...material.emissive])
    .setDoubleSided(material.doubleSided);
  const primitive = document.createPrimitive().setMaterial(look).setIndices(accessor('SCALAR', indices));
  primitive.setAttribute('POSITION', accessor('VEC3', positions));
  return normals ? primitive.setAttribute('NORMAL', accessor('VEC3', normals)) : primitive;
}

/** A node for each part. */
export async function writeGlbParts(parts: readonly GlbPart[]): Promise<Blob> {
  const document = new Document();
  document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  for (const part of parts) {
    const mesh = document.createMesh().addPrimitive(toPrimitive(document, part));
    scene.addChild(
      document
        .createNode()
        .setMesh(mesh)
        .setTranslation([...part.translation]),
    );
  }
  return new Blob([await new WebIO().writeBinary(document)], { type: 'model/gltf-binary' });
}

export function writeGlb(mesh: TriangleMesh, origin: Vec3): Promise<Blob> {
  return writeGlbParts([{ ...mesh, material: DEFAULT_MATERIAL, translation: origin }]);
}
