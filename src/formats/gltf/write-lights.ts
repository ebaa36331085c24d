import type { Document, Node } from '@gltf-transform/core';
import { KHRLightsPunctual } from '@gltf-transform/extensions';
import type { Light } from '../../geometry/looks/light.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

/** A node that holds the light. glTF's lights shine along their node's -z. */
export function writeLight(document: Document, { kind, position, direction, color, intensity, ...cone }: Light): Node {
  const brightest = Math.max(1, ...color);
  const light = document
    .createExtension(KHRLightsPunctual)
    .createLight()
    .setType(kind === 'sun' ? 'directional' : kind)
    .setColor([...vec3.scale(color, 1 / brightest)])
    .setIntensity(intensity * brightest);
  const outer = Math.min(Math.PI / 2, (cone.coneDegrees * Math.PI) / 360);
  // The inner angle must be the smaller one.
  if (kind === 'spot')
    light.setOuterConeAngle(outer).setInnerConeAngle(outer * Math.min(0.9999, 1 - cone.coneSoftness));
  const [x, y, z] = vec3.normalize(direction);
  const length = Math.hypot(x, y, 1 - z);
  return document
    .createNode()
    .setTranslation([...position])
    .setRotation(length > 1e-6 ? [y / length, -x / length, 0, (1 - z) / length] : [0, 1, 0, 0])
    .setExtension(KHRLightsPunctual.EXTENSION_NAME, light);
}
