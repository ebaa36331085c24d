/** Cuts and booleans of glTFs, written within their own files, so that the results keep what the files hold beyond their looks. */
import { primitivesOf } from '../../../formats/gltf/draft/indices.ts';
import type { AssetFiles } from '../../../formats/source.ts';
import { IDENTITY, type Mat4 } from '../../../geometry/maths/mat4.ts';
import type { Showing } from '../../../geometry/models/shown-model.ts';
import { exportGltf, finish } from '../../gltf-export/export-gltf.ts';
import { asOneGltf, glbAsset, type GltfFile } from '../../gltf-export/gltf-edit.ts';
import { openSource } from '../../gltf-export/open-source.ts';
import { place } from '../../gltf-export/place.ts';
import { openAsset } from '../../open.ts';
import { restructureGltf } from '../../parts/within-gltf.ts';
import { closedParts } from '../../print-bodies.ts';
import { recount } from '../repair-model.ts';
import type { NamedSolid, Shaped } from '../solids.ts';
import { homesOf } from '../source.ts';
import { reopened, rewriteGltf, type Rewritten } from './rewrite.ts';

/** Its model is as its files have it. */
export interface ShapeInput extends NamedSolid, Showing {
  readonly asset?: AssetFiles;
  /** Into the coordinates of the first input. */
  readonly transform?: Mat4;
}

export type Warn = (message: string) => void;

/** A pose is not the file's own, so an object that is taken in one is written from its model. */
export const isGltfAtRest = ({ asset, model, moment }: ShapeInput): boolean =>
  !!asset && !!model.usualMillimetresPerUnit && !(moment && model.rig);

/** Just what an input shows, as one glTF. */
export async function shownGltf({ asset, transform = IDENTITY, ...input }: ShapeInput, warn: Warn): Promise<GltfFile> {
  const object = { ...input, transform, streams: [], source: asset && { asset, hasSplatEdits: true } };
  const shown = glbAsset(input.name, (await exportGltf([object], IDENTITY, { warn })).glb!);
  return (await asOneGltf(shown, await openAsset(shown)))!;
}

/** One mesh cannot have the skins and morphs of several. */
export const canBeJoined = ({ source: { json } }: GltfFile): boolean =>
  !json.skins?.length && !primitivesOf(json).some(({ targets }) => targets?.length);

/** A half, or what a subtraction or an intersection leaves of the first input, within the file of that. */
export async function shapedGltf(file: GltfFile, shaped: Shaped, warn: Warn): Promise<Blob> {
  const [{ changes, triangles, intersectingFaces }, { placements, parts }] = [shaped, file.model];
  // A closed part was worked on as a solid of its own, and must stay one.
  const bodies = new Set([...closedParts(file.model)].filter((part) => !parts[part].isBody));
  const isSound = async (result: Rewritten): Promise<boolean> => {
    const expected = { triangles, watertight: true, left: {} as { intersectingFaces?: number } };
    const { watertight, left } = await recount(await reopened(result), { faults: ['intersectingFaces'] }, expected);
    return watertight && (left.intersectingFaces ?? 0) <= intersectingFaces;
  };
  const homes = changes.source.homes(homesOf(placements));
  const { glb, warnings } = await rewriteGltf(file, { changes, homes, bodies }, isSound);
  warnings.forEach((warning) => warn(warning));
  return glb;
}

/** A union as one part, with the materials and attributes of all its inputs. */
export async function unitedGltf(
  files: readonly GltfFile[],
  { changes }: Shaped,
  name: string,
  warn: Warn,
): Promise<Blob> {
  const isLeft = new Uint8Array(changes.source.placements.length);
  changes.forEachFace((placement) => (isLeft[placement] = 1));
  const copies = [];
  for (const file of files) {
    const all = files.flatMap((each) =>
      homesOf(each.model.placements).map((home) => (each === file ? home : undefined)),
    );
    const homes = changes.source.homes(all);
    if (!homes.some((home, at) => home && isLeft[at])) continue;
    // The seams with the other inputs close only if all have their points exactly.
    const { glb, warnings } = await rewriteGltf(file, { changes, homes }, async () => false);
    warnings.forEach((warning) => warn(warning));
    const [source] = await openSource(glbAsset(name, glb));
    place(source.json, IDENTITY, name, true);
    copies.push({ json: source.json, source });
  }
  const joint = glbAsset(name, finish(copies, warn));
  const model = await openAsset(joint);
  if (new Set(model.placements.map(({ part }) => part)).size < 2) return joint.files[0].blob;
  const joined = await restructureGltf(joint, model, { operation: 'join', edits: {}, isWanted: () => true, target: 0 });
  joined!.warnings.forEach((warning) => warn(warning));
  return joined!.glb;
}
