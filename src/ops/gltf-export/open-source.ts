/** Reads the glTF files of an asset as drafts that hold all their data. */
import type { GLTF } from '@gltf-transform/core';
import { FileIndex } from '../../formats/file-index.ts';
import { findBuffers, readBuffers } from '../../formats/gltf/buffers.ts';
import { readContainer } from '../../formats/gltf/container.ts';
import { draftOf, type Draft } from '../../formats/gltf/draft/draft.ts';
import { removeExtension } from '../../formats/gltf/draft/extensions.ts';
import { isObject } from '../../formats/gltf/draft/indices.ts';
import { revealedIfAllHidden, walkNodes } from '../../formats/gltf/nodes.ts';
import { parseGltf } from '../../formats/gltf/parse.ts';
import type { Gltf } from '../../formats/gltf/schema.ts';
import { OWN_EXTRAS } from '../../formats/provenance/gltf-asset.ts';
import { SILENT } from '../../formats/reader.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { replacementsOf } from '../open.ts';
import { removeLocalPaths } from '../publish/local-paths.ts';
import { unpack, type ModelFile } from '../model-files.ts';
import { embedPictures } from './pictures.ts';

/** Has the file name the scene that Tessera shows, since other viewers show nothing without one. */
function nameScene(json: GLTF.IGLTF, gltf: Gltf): void {
  const isBare = gltf.nodes.length === 0;
  if (isBare) json.nodes = gltf.meshes.map((_, mesh) => ({ mesh }));
  const parents = isBare || gltf.scenes.length > 0 ? [] : walkNodes(gltf).parents;
  if (isBare || gltf.scenes.length === 0) {
    json.scenes = [{ nodes: [...json.nodes!.keys()].filter((node) => !(parents[node] >= 0)) }];
    json.scene = 0;
  }
  json.scene ??= 0;
}

/** The credits and the map offset are stamped in afterwards, as they hold for the whole export. */
function ownAsset({ extras, ...asset }: GLTF.IAsset): GLTF.IAsset {
  const isKept = ([key, value]: [string, unknown]): boolean => !OWN_EXTRAS.includes(key) && !removeLocalPaths([value]);
  const kept = isObject(extras) && !Array.isArray(extras) ? Object.entries(extras).filter(isKept) : [];
  return {
    ...asset,
    version: '2.0',
    generator: 'Tessera',
    extras: kept.length > 0 ? Object.fromEntries(kept) : undefined,
  };
}

async function openFile(model: ModelFile, asset: AssetFiles, warn?: (message: string) => void): Promise<Draft> {
  const { json: parsed, binary } = await readContainer(model.entry.blob);
  const [json, gltf] = [parsed as GLTF.IGLTF, parseGltf(parsed)];
  const buffers = findBuffers(gltf, model.entry, binary, { ...SILENT, files: new FileIndex(model.files) });
  const draft = draftOf(json, await readBuffers(buffers));
  if (revealedIfAllHidden(gltf)) for (const node of json.nodes!) removeExtension(node, 'KHR_node_visibility');
  nameScene(json, gltf);
  json.asset = ownAsset(json.asset);
  await embedPictures(draft, model, await replacementsOf(asset), warn);
  return draft;
}

/** A zip may hold several. There are none unless all its models are glTF. */
export async function openSource(asset: AssetFiles, warn?: (message: string) => void): Promise<Draft[]> {
  const { models } = await unpack(asset);
  const drafts: Draft[] = [];
  if (models.every(({ format }) => format === 'gltf'))
    for (const model of models) drafts.push(await openFile(model, asset, warn));
  return drafts;
}
