/**
 * Objects as one GLB. One that came as a glTF is written from that file's own JSON, with the user's edits applied to a
 * copy of it, so that whatever Tessera does not model is kept. The others are written from their models, and join them.
 */
import type { GLTF } from '@gltf-transform/core';
import { readBytes } from '../../formats/bytes/read.ts';
import { refuse } from '../../formats/format-error.ts';
import { readContainer } from '../../formats/gltf/container.ts';
import { compressWithDraco, decompress } from '../../formats/gltf/draft/draco.ts';
import { draftOf, pack, sizeOf, type Draft } from '../../formats/gltf/draft/draft.ts';
import { dropSplats, isSplats, undeclareUnused } from '../../formats/gltf/draft/extensions.ts';
import { DRACO, dropUnused, primitivesOf } from '../../formats/gltf/draft/indices.ts';
import { joinCopies, type Copy } from '../../formats/gltf/draft/join.ts';
import { GLTF_FROM_TRAINER } from '../../formats/gltf/splat-attributes.ts';
import { fitsNode } from '../../formats/gltf/write-nodes.ts';
import { formatBytes, MAX_WHOLE_BYTES } from '../../formats/limits.ts';
import type { AssetFiles } from '../../formats/source.ts';
import type { Light } from '../../geometry/looks/light.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { underOneRoot, withoutEmptyParts } from '../../geometry/models/renumber-parts.ts';
import { shownModel, type Showing } from '../../geometry/models/shown-model.ts';
import type { ShDegree, SplatStream } from '../../geometry/splats/splats.ts';
import { modelsAsGlb, type NamedModel } from '../export-model.ts';
import type { TextureChoices } from '../light-textures.ts';
import { shownStreams } from '../shown-streams.ts';
import { editParts } from './edit-parts.ts';
import { dropForeign, foreignExtensions } from './foreign.ts';
import { openSource } from './open-source.ts';
import { IMAGE_EXTENSIONS, lightenPictures } from './pictures.ts';
import { place } from './place.ts';

/** The files that an object came from, and how it differs from them. */
export interface ObjectSource {
  /** Copies of an object have the very same one. */
  readonly asset: AssetFiles;
  readonly hasSplatEdits?: boolean;
  /** Its name is not its file's. */
  readonly isRenamed?: boolean;
}

/** Its model is as its files have it. */
export interface ExportObject extends NamedModel, Showing {
  /** They stand in for the model's own, packed splats. */
  readonly streams: readonly SplatStream[];
  readonly source?: ObjectSource;
}

export const GEOMETRY_CHOICES = ['plain', 'draco', 'meshopt'] as const;

export interface GltfOptions extends TextureChoices {
  readonly lights?: readonly Light[];
  /** How geometry is stored. By default, as each glTF has it. */
  readonly geometry?: (typeof GEOMETRY_CHOICES)[number];
  readonly maxShDegree?: ShDegree;
  readonly warn?: (message: string) => void;
}

/** Those that an edit or a choice can make needless. */
const REMOVABLE = [...Object.values(IMAGE_EXTENSIONS), DRACO, 'EXT_meshopt_compression', 'KHR_meshopt_compression'];

async function applyChoices(draft: Draft, options: GltfOptions): Promise<void> {
  const { geometry, maxTextureSide, webp, warn } = options;
  if (geometry) dropForeign(draft.json, warn);
  if (geometry === 'plain') await decompress(draft);
  if (geometry === 'draco') await compressWithDraco(draft);
  if (geometry === 'meshopt') await (await import('../../formats/gltf/draft/meshopt.ts')).compressWithMeshopt(draft);
  if (maxTextureSide || webp) await lightenPictures(draft, options, warn);
}

const hasSplats = ({ json }: Draft): boolean => primitivesOf(json).some(isSplats);

/** Edited splats are written anew, beside all else that their file holds. */
export function withoutSplats(draft: Draft, warn?: GltfOptions['warn']): void {
  if (!hasSplats(draft)) return;
  dropForeign(draft.json, warn);
  dropSplats(draft.json);
  dropUnused(draft.json, 'meshes', 'accessors');
}

/** Opens each asset once, or twice if only some of its objects keep their splats. */
function sourceOpener(options: GltfOptions): (asset: AssetFiles, keepsSplats: boolean) => Promise<Draft[]> {
  const opened = [new Map<AssetFiles, Draft[]>(), new Map<AssetFiles, Draft[]>()];
  return async (asset, keepsSplats) => {
    const known = opened[Number(keepsSplats)];
    if (known.has(asset)) return known.get(asset)!;
    const drafts = await openSource(asset, options.warn);
    // The reader turns a file of splats alone, so the files of such a zip have no common axes.
    const usable = drafts.length > 1 && drafts.some(hasSplats) ? [] : drafts;
    for (const draft of usable) {
      if (!keepsSplats) withoutSplats(draft, options.warn);
      await applyChoices(draft, options);
    }
    return known.set(asset, usable).get(asset)!;
  };
}

/** An object's own copy of one of its files. Unless parts are left out, its nodes have the numbers that they have in the source. */
async function editedCopy(
  source: Draft,
  file: number,
  object: ExportObject,
  { transform, needsName, warn }: { transform: mat4.Mat4; needsName: boolean; warn: GltfOptions['warn'] },
): Promise<Copy> {
  const copy = await editParts(source, file, object.model, object, warn);
  place(copy.json, transform, object.name, needsName);
  return copy;
}

/** What is shown of an object that is written from its model. It gets its name if it needs it, or has no other. */
function rebuiltModel({ name, model, transform, ...showing }: ExportObject, needsName: boolean): NamedModel {
  const shown = withoutEmptyParts(shownModel(model, showing));
  const isNamed = name !== undefined && (needsName || (shown.parts.length === 1 && !shown.parts[0].name));
  return { model: isNamed ? underOneRoot(shown, name) : shown, transform };
}

async function copyOfGlb(glb: Blob, options: GltfOptions): Promise<Copy> {
  const { json, binary = new Blob() } = await readContainer(glb);
  const source = draftOf(json as GLTF.IGLTF, [await readBytes(binary)]);
  await applyChoices(source, options);
  return { json: source.json, source };
}

/** The copies as one GLB, without the data that none of them uses. */
export function finish(copies: readonly Copy[], warn?: GltfOptions['warn']): Blob {
  for (const { json } of copies.slice(1)) dropForeign(json, warn);
  const draft = joinCopies(copies);
  const { json, data } = draft;
  if (foreignExtensions(json).length === 0) dropUnused(json, 'bufferViews');
  if ((json.bufferViews ?? []).reduce((sum, view) => sum + sizeOf(data.get(view)!), 0) > MAX_WHOLE_BYTES)
    refuse(`as a GLB it would exceed ${formatBytes(MAX_WHOLE_BYTES)}`);
  // The buffers are laid out anew, and may name an extension that has gone.
  delete json.buffers;
  undeclareUnused(json, REMOVABLE);
  return pack(draft);
}

export interface WrittenGltf {
  /** None if there are only splats that remain to be written. */
  readonly glb?: Blob;
  /** The objects whose splats are not in it. */
  readonly withSplats: readonly ExportObject[];
}

/** `fileFromPlaced` follows the transforms of the objects that are splats alone. */
export async function exportGltf(
  objects: readonly ExportObject[],
  fileFromPlaced: mat4.Mat4,
  options: GltfOptions,
): Promise<WrittenGltf> {
  const { lights = [], maxShDegree = 3, geometry, maxTextureSide, webp } = options;
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (!warned.has(message)) options.warn?.(message);
    warned.add(message);
  };
  const open = sourceOpener({ ...options, warn });
  const [copies, rebuilt, withSplats]: [Copy[], NamedModel[], ExportObject[]] = [[], [], []];
  for (const object of objects) {
    const { source, model } = object;
    const streams = shownStreams(model, object.streams, object);
    const hasMeshes = model.placements.length > 0;
    const keepsSplats = !source?.hasSplatEdits && object.streams.every(({ shDegree }) => shDegree <= maxShDegree);
    const transform = hasMeshes
      ? object.transform
      : [fileFromPlaced, object.transform, GLTF_FROM_TRAINER].reduce(mat4.multiply);
    // Every glTF has a usual unit, which spares unpacking the zips of other formats.
    const isGltf = source && model.usualMillimetresPerUnit && fitsNode(transform) && !(object.moment && model.rig);
    const drafts = isGltf ? await open(source.asset, keepsSplats) : [];
    const needsName = objects.length > 1 || drafts.length > 1 || !!source?.isRenamed;
    for (const [file, draft] of drafts.entries())
      copies.push(await editedCopy(draft, file, object, { transform, needsName, warn }));
    const own = drafts.length === 0 && hasMeshes && rebuiltModel(object, needsName);
    if (own && own.model.placements.length > 0) rebuilt.push(own);
    if (streams.length > 0 && !(drafts.length > 0 && keepsSplats)) withSplats.push({ ...object, streams });
  }
  const glb = rebuilt.length > 0 || lights.length > 0 ? await modelsAsGlb(rebuilt, lights) : undefined;
  if (copies.length === 0 && !(glb && (geometry || maxTextureSide || webp))) return { glb, withSplats };
  if (glb) copies.push(await copyOfGlb(glb, options));
  return { glb: finish(copies, warn), withSplats };
}
