/** three.js's builder of a scene from a USD layer, with what it lacks or gets wrong put right. */
/* oxlint-disable no-restricted-imports -- the builder, and the objects that it makes */
import { Matrix4, Object3D, type Mesh, type MeshPhysicalMaterial, type Texture } from 'three';
import { USDComposer } from 'three/examples/jsm/loaders/usd/USDComposer.js';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_POLYGON_CORNERS, MAX_SCENE_CORNERS } from '../limits.ts';
import { checkIndices } from '../mesh/primitive.ts';
import type { Channel } from '../mesh/pack-channels.ts';
import { namedTexture } from '../three-scene/materials.ts';
import { inheritedTarget, type Values } from './specs.ts';

const CHANNELS: Record<string, Channel> = { r: 'red', g: 'green', b: 'blue', a: 'alpha' };
const SKIN = ['primvars:skel:jointIndices', 'primvars:skel:jointWeights'];

const numbers = (value: unknown): ArrayLike<number> => (value as ArrayLike<number> | undefined) ?? [];

/** Returns the number of corners. */
function checkFaces({ points, faceVertexCounts, faceVertexIndices }: Values): number {
  const [sizes, indices] = [faceVertexCounts, faceVertexIndices].map((list) => Uint32Array.from(numbers(list)));
  for (const size of sizes) checkCount(size, MAX_POLYGON_CORNERS, 'corners in one polygon');
  if (sizes.reduce((sum, size) => sum + size, 0) !== indices.length) refuse("a mesh's faces and indices do not match");
  checkIndices(indices, Math.floor(numbers(points).length / 3));
  return indices.length;
}

/** For a mesh whose corners run clockwise. Normals that were computed from them point inwards. */
function turnOutwards({ geometry }: Mesh, hasOwnNormals: boolean): void {
  const { position, normal } = geometry.attributes;
  geometry.setIndex(Array.from({ length: position.count }, (_, corner) => corner + 2 - 2 * (corner % 3)));
  if (normal && !hasOwnNormals) normal.array.set(normal.array.map((value) => -value));
}

export class Composer extends USDComposer {
  /** The object of each prim. */
  readonly objects = new Map<string, Object3D>();
  #corners = 0;

  /** One operation at a time, since three.js skips those whose names have a suffix, and drops the shear of their product. */
  override applyTransform(object: Object3D, fields: object, values?: Values): void {
    const all: Values = { ...fields, ...values };
    const [step, product] = [new Object3D(), new Matrix4()];
    for (const operation of (all.xformOpOrder as string[] | undefined) ?? []) {
      const [, invert = '', name, kind] = /^(!invert!)?((xformOp:\w+).*)/.exec(operation) ?? [];
      if (!name) continue;
      super.applyTransform(step, { xformOpOrder: [invert + kind], [kind]: all[name] });
      product.multiply(step.matrix);
    }
    object.matrixAutoUpdate = false;
    object.matrix.copy(product).decompose(object.position, object.quaternion, object.scale);
  }

  /** A mesh that follows its joints rigidly gives its influences once, for all its points. */
  override _getAttributes(path: string): Values {
    const values = super._getAttributes(path);
    for (const name of values.points ? SKIN : []) {
      const [once, count] = [numbers(values[name]), numbers(values.points).length / 3];
      if (once.length === 0) continue;
      const isRigid = once.length < count || once.length === values[`${name}:elementSize`];
      if (isRigid) checkCount(once.length * count, 4 * MAX_SCENE_CORNERS, 'weights in a skin');
      if (isRigid) values[name] = Float32Array.from({ length: once.length * count }, (_, i) => once[i % once.length]);
      values[`${name}:elementSize`] = isRigid ? once.length : Math.floor(once.length / count);
    }
    return values;
  }

  /** A skeleton gets an object too, which its joints hang from. */
  override _buildHierarchy(parent: Object3D, path: string): void {
    const { fields } = this.specsByPath[path]!;
    const object = fields.typeName === 'Skeleton' ? new Object3D() : parent;
    if (object !== parent) {
      this.applyTransform(object, fields, this._getAttributes(path));
      parent.add(object);
    }
    this.objects.set(path, object);
    super._buildHierarchy(object, path);
  }

  override _bindSkeletons(): void {
    for (const skinned of this.skinnedMeshes)
      skinned.skeletonPath = inheritedTarget(this.specsByPath, skinned.path, 'skel:skeleton');
    super._bindSkeletons();
    for (const [path, skeleton] of Object.entries(this.skeletons)) this.objects.get(path)!.add(...skeleton!.rootBones);
  }

  override _buildMesh(path: string, spec: unknown): Mesh {
    const values = this._getAttributes(path);
    checkCount((this.#corners += checkFaces(values)), MAX_SCENE_CORNERS, 'or more corners of polygons');
    const mesh = super._buildMesh(path, spec);
    if (!mesh.geometry.attributes.position) return mesh;
    const [colors, colorIndices] = [values['primvars:displayColor'], values['primvars:displayColor:indices']];
    if (!Array.isArray(mesh.material) && !this._getMaterialBindingTarget(path)) {
      if (!colors) (mesh.material as MeshPhysicalMaterial).color.fromArray(DEFAULT_MATERIAL.baseColor);
      // three.js takes the first colour for all. It spreads normals over the corners just as colours must be.
      if (numbers(colors).length >= numbers(values.points).length) {
        const spread = this._buildGeometry(path, { ...values, normals: colors, 'normals:indices': colorIndices ?? [] });
        mesh.geometry.setAttribute('color', spread.attributes.normal);
      }
    }
    if (values.orientation === 'leftHanded') turnOutwards(mesh, !!(values.normals ?? values['primvars:normals']));
    return mesh;
  }

  /** three.js would lend a mesh without a material any other. */
  override _buildMaterial(path: string): MeshPhysicalMaterial {
    return this._buildMaterialForPath(this._getMaterialBindingTarget(path));
  }

  override _buildMaterialForPath(path: string | null): MeshPhysicalMaterial {
    const material = super._buildMaterialForPath(path);
    if (path) material.name = path.slice(path.lastIndexOf('/') + 1);
    else material.roughness = DEFAULT_MATERIAL.roughness;
    return material;
  }

  override _applyPreviewSurface(material: MeshPhysicalMaterial, path: string): void {
    super._applyPreviewSurface(material, path);
    const opacity = this.specsByPath[`${path}.inputs:opacity`]?.fields.connectionPaths?.[0];
    material.alphaMap = opacity ? this._getTextureFromConnection(opacity) : null;
  }

  /** A connection to one output, such as `outputs:g`, reads that channel with its scale and bias. */
  override _getTextureFromConnection(path: string): Texture | null {
    this.textureCache = {};
    const texture = super._getTextureFromConnection(path);
    const output = /:([rgba])$/.exec(path)?.[1];
    if (!texture || !output) return texture;
    const [{ map, scale, bias }, place] = [texture.userData, 'rgba'.indexOf(output)];
    Object.assign(map, { channel: CHANNELS[output], gain: scale?.[place] ?? 1, base: bias?.[place] ?? 0 });
    return texture;
  }

  override _loadTexture(path: string, values: Values | null, transform: Values | null): Texture {
    const texture = namedTexture({ path: String(path) });
    [texture.wrapS, texture.wrapT] = ['S', 'T'].map((axis) => this._getWrapMode(values?.[`inputs:wrap${axis}`]));
    const [scaleU = 1, scaleV = 1] = Array.from(numbers(transform?.['inputs:scale']));
    const [u = 0, v = 0] = Array.from(numbers(transform?.['inputs:translation']));
    const radians = (Number(transform?.['inputs:rotation'] ?? 0) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    texture.matrixAutoUpdate = false;
    texture.matrix.set(cos * scaleU, -sin * scaleV, u, sin * scaleU, cos * scaleV, v, 0, 0, 1);
    return texture;
  }

  /** Its clips name prims by their last name alone, which may repeat, so `animation.ts` reads them. */
  override _buildAnimations(): unknown[] {
    return [];
  }
}
