/** Applies an object's transform to its glTF, without touching the nodes that it came with. */
import { MathUtils, type GLTF, type mat4 as GltfMatrix, type vec3, type vec4 } from '@gltf-transform/core';
import { extensionOf, isObject, itemsIn } from '../../formats/gltf/draft/indices.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';

/** What is left of a turn and its inverse. */
const ROUNDING = 1e-12;

const differs = (values: readonly number[], from: readonly number[]): boolean =>
  values.some((value, at) => Math.abs(value - from[at]) > ROUNDING);

export function nodeFor(transform: mat4.Mat4): GLTF.INode {
  const [translation, rotation, scale]: [vec3, vec4, vec3] = [
    [0, 0, 0],
    [0, 0, 0, 1],
    [1, 1, 1],
  ];
  MathUtils.decompose([...transform] as GltfMatrix, translation, rotation, scale);
  return {
    ...(differs(translation, [0, 0, 0]) && { translation }),
    ...(differs(rotation, [0, 0, 0, 1]) && { rotation }),
    ...(differs(scale, [1, 1, 1]) && { scale }),
  };
}

/** A scene may list only roots, so nodes that lie in different sets of scenes get different parents. */
function addParents(json: GLTF.IGLTF, parent: GLTF.INode): void {
  const scenesOfRoot = new Map<number, number[]>();
  json.scenes!.forEach((scene, index) => {
    for (const root of new Set(scene.nodes)) scenesOfRoot.set(root, [...(scenesOfRoot.get(root) ?? []), index]);
    if (scene.nodes) scene.nodes = [];
  });
  const childrenByScenes = new Map<string, number[]>();
  for (const [root, scenes] of scenesOfRoot) {
    if (!childrenByScenes.has(String(scenes))) {
      const children: number[] = [];
      const index = json.nodes!.push({ ...parent, children }) - 1;
      childrenByScenes.set(String(scenes), children);
      for (const scene of scenes) json.scenes![scene].nodes.push(index);
    }
    childrenByScenes.get(String(scenes))!.push(root);
  }
}

function multiply(holder: unknown, keys: readonly string[], factor: number): void {
  for (const key of keys) if (isObject(holder) && typeof holder[key] === 'number') holder[key] *= factor;
}

/** No node's scale reaches these, so glass would change its tint, lights their reach, and cameras what they clip. */
function scaleWorldLengths(json: GLTF.IGLTF, scale: number): void {
  for (const material of json.materials ?? [])
    multiply(extensionOf(material, 'KHR_materials_volume'), ['attenuationDistance'], scale);
  for (const light of itemsIn(json, 'lights').filter(isObject)) {
    multiply(light, ['range'], scale);
    if (light.type !== 'directional') light.intensity = Number(light.intensity ?? 1) * scale ** 2;
  }
  for (const camera of itemsIn(json, 'cameras').filter(isObject))
    multiply(camera.perspective ?? camera.orthographic, ['znear', 'zfar', 'xmag', 'ymag'], scale);
}

/** Puts all under a node of the object's name, if it needs that name or has been moved. */
export function place(json: GLTF.IGLTF, transform: mat4.Mat4, name: string | undefined, needsName: boolean): void {
  if (differs(transform, mat4.IDENTITY) || needsName) addParents(json, { name, ...nodeFor(transform) });
  const scale = mat4.meanScale(transform);
  if (differs([scale], [1])) scaleWorldLengths(json, scale);
}
