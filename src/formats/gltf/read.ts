import { z } from 'zod';
import { placedLight } from '../../geometry/looks/light.ts';
import type { Material } from '../../geometry/looks/material.ts';
import { IDENTITY, invert, multiply } from '../../geometry/maths/mat4.ts';
import { withStrands } from '../../geometry/meshes/strands.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { checkShape } from '../bytes/json.ts';
import { quote, refuse } from '../format-error.ts';
import { maxInflatedBytes } from '../limits.ts';
import { ImageList } from '../mesh/images.ts';
import { provenanceOfGltf } from '../provenance/gltf-asset.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { Accessors } from './accessors.ts';
import { findBuffers, readBuffers } from './buffers.ts';
import { readGltfCameras } from './cameras.ts';
import { checkGltf } from './check.ts';
import { OLD_VERSION, readContainer } from './container.ts';
import { readLights } from './lights.ts';
import { textureReader, toMaterial } from './materials.ts';
import { revealedIfAllHidden, walkNodes } from './nodes.ts';
import { parseGltf } from './parse.ts';
import { readParts } from './parts.ts';
import { placeScene } from './scene.ts';
import type { Gltf } from './schema.ts';
import { GLTF_FROM_TRAINER } from './splat-attributes.ts';
import { placeSplats, separateSplats } from './splats.ts';

const UNDERSTOOD =
  /^(KHR_(animation_pointer|draco_mesh_compression|gaussian_splatting|lights_punctual|mesh_quantization|node_visibility|xmp_json_ld|texture_(transform|basisu)|materials_(unlit|emissive_strength|transmission|volume|ior|clearcoat|specular|sheen|iridescence|anisotropy|variants|pbrSpecularGlossiness))|(KHR|EXT)_meshopt_compression|EXT_(mesh_gpu_instancing|texture_(webp|avif)))$/;
/** Without these a model looks plainer, but has its shape. */
const COSMETIC = /_(materials|texture|lights|animation|xmp|techniques)(_|$)/;

function parse(json: unknown, context: ReadContext): Gltf {
  const { asset } = checkShape(json, z.object({ asset: z.object({ version: z.coerce.string() }) }), 'valid glTF');
  if (/^1\b/.test(asset.version)) refuse(OLD_VERSION);
  if (!/^2\b/.test(asset.version)) refuse(`it is glTF version ${quote(asset.version)}; Tessera reads version 2`);
  const gltf = parseGltf(json);
  for (const name of gltf.extensionsRequired.filter((required) => !UNDERSTOOD.test(required))) {
    if (!COSMETIC.test(name)) refuse(`it needs the extension ${quote(name)}, which Tessera does not read`);
    context.warn(`The extension ${quote(name)} is ignored.`);
  }
  const revealed = revealedIfAllHidden(gltf);
  if (!revealed) return gltf;
  if (!context.isStored) refuse('all that it holds is hidden, by KHR_node_visibility');
  context.warn('KHR_node_visibility hides all that it holds. It is shown as it was when this scene was saved.');
  return revealed;
}

export async function readGltf(file: SourceFile, context: ReadContext): Promise<Contents> {
  const { json, binary } = await readContainer(file.blob);
  const gltf = parse(json, context);
  const { rest, splats: splatPrimitives } = separateSplats(json, gltf);
  const blobs = findBuffers(gltf, file, binary, context);
  const maxBytes = maxInflatedBytes([...new Set(blobs)].reduce((sum, { size }) => sum + size, 0));
  checkGltf(
    gltf,
    blobs.map(({ size }) => size),
    maxBytes,
  );
  const buffers = await readBuffers(blobs);
  context.progress(0.1);
  const accessors = await Accessors.of(gltf, buffers);
  const nodes = walkNodes(gltf);
  const tree = { ...nodes, ...readParts(gltf, nodes, accessors) };
  const scene = placeScene(
    rest,
    tree,
    accessors,
    maxBytes,
    stepOf(context, 0.6, splatPrimitives.length > 0 ? 0.6 : 0.95),
  );
  // A file of splats alone is brought to the trainers' axes, like every other splat format.
  const isAllSplats = splatPrimitives.length > 0 && scene.placements.length === 0;
  const modelFromScene = isAllSplats ? GLTF_FROM_TRAINER : IDENTITY;
  const splats = placeSplats(
    gltf,
    tree,
    splatPrimitives,
    { accessors, maxBytes, modelFromScene },
    stepOf(context, 0.6, 1),
  );
  // The first release also drew hidden meshes, so it left the splats beside them in the axes of glTF.
  const hasMesh = (index: number): boolean => rest.meshes[gltf.nodes[index].mesh ?? -1]?.primitives.length > 0;
  const formerAxes = isAllSplats && tree.inScene.some(hasMesh) ? invert(GLTF_FROM_TRAINER) : undefined;
  const lights = readLights(gltf, tree, context).map((light) => placedLight(light, modelFromScene));
  const cameras = readGltfCameras(gltf, tree, modelFromScene, context);

  const parts = isAllSplats
    ? tree.parts.map((part) => ({ ...part, modelFromPart: multiply(modelFromScene, part.modelFromPart) }))
    : tree.parts;

  const images = new ImageList(context);
  const readTexture = textureReader(gltf, buffers, file, images);
  const materials: Material[] = [];
  for (const each of scene.materials) materials.push('baseColor' in each ? each : await toMaterial(each, readTexture));
  return {
    meshes: {
      ...scene,
      primitives: scene.primitives.map(withStrands),
      parts,
      materials,
      images: images.images,
      rig: isAllSplats ? undefined : scene.rig,
    },
    splats: splats.map((stream) => ({ ...stream, formerAxes })),
    lights,
    cameras,
    provenance: provenanceOfGltf(json),
    upAxis: isAllSplats ? '-y' : '+y',
  };
}
