/** A vendor's own extension may hold indices that Tessera does not know of, so it can stay only while none change. */
import type { GLTF } from '@gltf-transform/core';
import { quote } from '../../formats/format-error.ts';
import { extensionsIn, stripExtensions, undeclareUnused } from '../../formats/gltf/draft/extensions.ts';

/** All the indices of these are in `USERS`. */
const KNOWN =
  /^(KHR_(materials_\w+|node_\w+|texture_(transform|basisu)|animation_pointer|draco_mesh_compression|gaussian_splatting|lights_punctual|mesh_quantization|xmp_json_ld)|(KHR|EXT)_meshopt_compression|EXT_(mesh_gpu_instancing|texture_(webp|avif)))$/;

export const foreignExtensions = (json: GLTF.IGLTF): string[] =>
  [...extensionsIn(json)].filter((name) => !KNOWN.test(name));

/** Call it before any list is renumbered. */
export function dropForeign(json: GLTF.IGLTF, warn?: (message: string) => void): void {
  const names = foreignExtensions(json);
  if (names.length === 0) return;
  stripExtensions(json, (name) => names.includes(name));
  undeclareUnused(json, names);
  for (const name of names)
    warn?.(`The extension ${quote(name)} was left out. It is kept when its object is exported alone and as it is.`);
}
