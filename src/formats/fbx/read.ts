// oxlint-disable-next-line no-restricted-imports -- only the types of what the loader returns
import type { Object3D, SkinnedMesh } from 'three';
import { buildScene, parseTree } from 'virtual:fbx-loader';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { FileIndex } from '../file-index.ts';
import { quote, refuse, refusingFailures } from '../format-error.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { namedTexture } from '../three-scene/materials.ts';
import { quietly } from '../three-scene/quietly.ts';
import type { ObjectClip } from '../three-scene/rig.ts';
import { meshesOf } from '../three-scene/scene.ts';
import { readFbxFile } from './file.ts';
import * as fbx from './tree.ts';

/** Animation that the loader fails on is no reason to refuse the meshes. */
function sceneOf(tree: fbx.FbxTree, context: ReadContext): Object3D {
  const build = (): Object3D => quietly(() => buildScene(tree, (path) => namedTexture({ path }))) as Object3D;
  try {
    if (fbx.hasSaneKeys(tree)) return build();
  } catch (error) {
    if (!tree.Objects.AnimationCurve) throw error;
  }
  delete tree.Objects.AnimationCurve;
  context.warn('Its animation could not be read, so it is shown at rest.');
  return build();
}

/** The loader takes a mesh to be bound where it stands. Each cluster says where it stood, as seen from its joint. */
function rebind({ geometry, skeleton, bindMatrix }: SkinnedMesh, { Objects }: fbx.FbxTree): void {
  const { rawBones } = (geometry as unknown as { FBX_Deformer: { rawBones: { ID: number }[] } }).FBX_Deformer;
  const binds = rawBones.map(({ ID }) => Objects.Deformer?.[ID].Transform?.a);
  if (!binds.every((bind) => bind?.length === 16)) return;
  skeleton.boneInverses.forEach((inverse, joint) => inverse.fromArray(binds[joint]!));
  bindMatrix.identity();
}

function clipsOf(root: Object3D, { Objects }: fbx.FbxTree, context: ReadContext): ObjectClip[] {
  const byId = new Map<string, Object3D>();
  // A joint of several skins is a chain of objects with one name, of which the first is moved.
  root.traverse((object) => byId.has(object.name) || byId.set(object.name, object));
  return root.animations.flatMap(({ name, tracks: given }) => {
    const tracks = given.map(({ name: target, times, values }) => {
      const [id, property] = target.split('.');
      return { object: byId.get(id), property, times, values };
    });
    if (!tracks.some(({ object }) => object && fbx.hasPivot(Objects.Model?.[object.name])))
      return { name: name ?? '', tracks };
    context.warn(
      `The clip ${quote(name ?? '')} moves parts about pivots, and is not read. Convert the file to GLB to play it.`,
    );
    return [];
  });
}

export async function readFbx(file: SourceFile, context: ReadContext): Promise<Contents> {
  const { content } = await readFbxFile(file.blob);
  context.progress(0.1);
  const { root, clips, pictures, frame } = refusingFailures('its FBX data is damaged', () => {
    const tree = parseTree(content) as fbx.FbxTree;
    if (!tree.Objects) refuse('it holds no objects');
    fbx.checkPolygons(tree);
    if (fbx.hasBlendShapes(tree)) context.warn('Its blend shapes are not read.');
    const found = { frame: fbx.frameOf(tree), pictures: fbx.takePictures(tree, file) };
    fbx.simplify(tree);
    const scene = sceneOf(tree, context);
    scene.traverse((object) => {
      object.visible = !fbx.isHidden(tree.Objects.Model?.[object.name]);
      if ((object as SkinnedMesh).skeleton) rebind(object as SkinnedMesh, tree);
    });
    const clips = clipsOf(scene, tree, context);
    scene.traverse((object) => (object.name = tree.Objects.Model?.[object.name]?.ownName ?? ''));
    return { ...found, root: scene, clips };
  });
  const files = new FileIndex([...pictures, ...context.files.all]);
  return { meshes: await meshesOf(root, clips, file, { ...stepOf(context, 0.7, 1), files }), ...frame };
}
