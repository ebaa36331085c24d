/** The records of an FBX file as three.js parses them, and what must be changed in them before it builds a scene. */
import type { UpAxis } from '../../geometry/models/model.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_POLYGON_CORNERS, MAX_SCENE_CORNERS } from '../limits.ts';
import { checkIndices } from '../mesh/primitive.ts';
import { baseName, folderOf, joinPaths } from '../source.ts';

type Property = { readonly value: unknown } | undefined;
type Numbers = { readonly a: number[] } | undefined;
type ById<Node> = Record<string, Node> | undefined;

const PIVOTS = ['RotationPivot', 'RotationOffset', 'ScalingPivot', 'ScalingOffset'] as const;

interface FbxModel extends Record<(typeof PIVOTS)[number] | 'Visibility', Property> {
  attrName: string;
  /** What `attrName` was before `simplify` made it the id. */
  ownName?: string;
  attrType: string;
}

export interface FbxTree {
  GlobalSettings?: Record<'UpAxis' | 'UpAxisSign' | 'UnitScaleFactor', Property>;
  readonly Objects: {
    readonly Model: ById<FbxModel>;
    readonly Geometry: ById<{ attrType: string; Vertices: Numbers; PolygonVertexIndex: Numbers }>;
    readonly Video: ById<{ RelativeFilename?: string; Filename?: string; Content?: ArrayBuffer | string }>;
    readonly Texture: ById<{ FileName?: string }>;
    readonly Material: ById<{ ShadingModel?: unknown }>;
    readonly Deformer: ById<{ attrType: string; Transform: Numbers }>;
    AnimationCurve?: ById<{ KeyValueFloat: Numbers }>;
    Pose?: unknown;
  };
}

const all = <Node>(nodes: ById<Node>): Node[] => Object.values(nodes ?? {});

/** The loader adds a key for each half turn between two keys. */
const MAX_HALF_TURNS = 1e7;

export function frameOf({ GlobalSettings: settings }: FbxTree): { upAxis: UpAxis; millimetresPerUnit: number } {
  const axis = (['x', 'y', 'z'] as const)[Number(settings?.UpAxis?.value)] ?? 'y';
  const centimetres = Number(settings?.UnitScaleFactor?.value);
  return {
    upAxis: `${Number(settings?.UpAxisSign?.value) < 0 ? '-' : '+'}${axis}`,
    millimetresPerUnit: centimetres > 1e-9 && centimetres < 1e9 ? 10 * centimetres : 10,
  };
}

export function checkPolygons({ Objects }: FbxTree): void {
  let corners = 0;
  for (const { Vertices, PolygonVertexIndex } of all(Objects.Geometry)) {
    const indices = PolygonVertexIndex?.a ?? [];
    checkCount((corners += indices.length), MAX_SCENE_CORNERS, 'or more corners of polygons');
    // The last corner of a polygon has its bits inverted.
    const vertices = Uint32Array.from(indices, (index) => (index < 0 ? ~index : index));
    checkIndices(vertices, Math.floor((Vertices?.a.length ?? 0) / 3));
    for (let corner = 0, first = 0; corner < indices.length; corner++) {
      if (indices[corner] >= 0) continue;
      checkCount(corner + 1 - first, MAX_POLYGON_CORNERS, 'corners in one polygon');
      first = corner + 1;
    }
  }
}

export function hasSaneKeys({ Objects }: FbxTree): boolean {
  let degrees = 0;
  for (const { KeyValueFloat: { a: values = [] } = {} } of all(Objects.AnimationCurve))
    for (let key = 1; key < values.length; key++) degrees += Math.abs(values[key] - values[key - 1]);
  return degrees < 180 * MAX_HALF_TURNS;
}

export const isHidden = (model: FbxModel | undefined): boolean => Number(model?.Visibility?.value) === 0;

/** The loader's clips turn and scale such a node about its origin, which is wrong. */
export const hasPivot = (model: FbxModel | undefined): boolean =>
  PIVOTS.some((name) => [model?.[name]?.value ?? []].flat().some((value) => Math.abs(Number(value)) > 1e-6));

export const hasBlendShapes = ({ Objects }: FbxTree): boolean =>
  all(Objects.Deformer).some(({ attrType }) => attrType === 'BlendShape');

function bytesOfContent(content: ArrayBuffer | string): BlobPart {
  if (typeof content !== 'string') return content;
  try {
    return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  } catch {
    return refuse('one of its pictures is damaged');
  }
}

/** Takes the embedded pictures out of the tree, and gives them as side files of `file`, which the tree then names. */
export function takePictures({ Objects }: FbxTree, file: SourceFile): SourceFile[] {
  const videos = all(Objects.Video).map((video) => ({ video, path: String(video.RelativeFilename || video.Filename) }));
  const embedded = new Map<string, SourceFile>();
  const placeOf = new Map<string, string>();
  for (const { video, path } of videos) {
    const blob = new Blob(video.Content ? [bytesOfContent(video.Content)] : []);
    delete video.Content;
    if (blob.size === 0 || embedded.has(path)) continue;
    placeOf.set(path, `embedded ${embedded.size}/${baseName(joinPaths(path))}`);
    embedded.set(path, { path: joinPaths(folderOf(file.path), placeOf.get(path)!), blob });
  }
  // The loader would cut a path with backslashes down to its name.
  for (const { video, path } of videos) video.RelativeFilename = placeOf.get(path) ?? path.replaceAll('\\', '/');
  return [...embedded.values()];
}

/** Leaves the loader only what it reads rightly. */
export function simplify(tree: FbxTree): void {
  // With these it would turn the scene, and move some joints to their bind pose.
  delete tree.GlobalSettings;
  delete tree.Objects.Pose;
  for (const [id, model] of Object.entries(tree.Objects.Model ?? {})) {
    // Clips find their nodes by name, and names may repeat.
    [model.ownName, model.attrName] = [String(model.attrName ?? ''), id];
    if (!/^(Mesh|LimbNode|Root)$/.test(model.attrType)) model.attrType = 'Null';
  }
  for (const geometry of all(tree.Objects.Geometry)) if (geometry.attrType === 'NurbsCurve') geometry.attrType = '';
  for (const deformer of all(tree.Objects.Deformer)) if (deformer.attrType === 'BlendShape') deformer.attrType = '';
  for (const texture of all(tree.Objects.Texture)) texture.FileName ??= '';
  for (const material of all(tree.Objects.Material)) material.ShadingModel ??= 'phong';
}
