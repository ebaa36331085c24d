import { z } from 'zod';

export const DOCUMENT_VERSION = 1;

export const LIMITS = {
  nodes: 10_000,
  filesPerAsset: 10_000,
  nameLength: 1_000,
  pathLength: 4_096,
  urlLength: 16_384,
  recipePoints: 1_000,
  /** Of coordinates and scales. Their products must stay finite in single precision. */
  magnitude: 1e15,
} as const;

const id = z.string().regex(/^[a-z0-9]{1,32}$/, 'must be 1 to 32 lower-case letters and digits');
const path = z.string().min(1).max(LIMITS.pathLength);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 in lower-case hexadecimal');
const coordinate = z.number().min(-LIMITS.magnitude).max(LIMITS.magnitude);
const vec3 = z.tuple([coordinate, coordinate, coordinate]).readonly();
const factor = coordinate.refine((value) => Math.abs(value) >= 1 / LIMITS.magnitude, 'must not be zero');

const manifestSchema = z
  .object({
    entry: path,
    files: z.record(path, sha256),
    /** Where the entry came from. The other files lie relative to it. */
    url: z
      .url({ protocol: /^https?$/ })
      .max(LIMITS.urlLength)
      .optional(),
  })
  .refine(({ entry, files }) => Object.hasOwn(files, entry), 'its entry is not among its files')
  .refine(({ files }) => Object.keys(files).length <= LIMITS.filesPerAsset, `has over ${LIMITS.filesPerAsset} files`)
  .readonly();

/** How a derived asset was made. A record only: GPUs differ, so it is never replayed. */
const recipeSchema = z
  .object({
    operation: z.string().min(1).max(64),
    /** The node that it was made from, which may have been deleted since. */
    source: id,
    /** The further nodes that went into it. */
    others: z.array(id).max(LIMITS.nodes).readonly().optional(),
    parameters: z.record(
      z.string().max(64),
      z.union([
        z.number(),
        z.boolean(),
        z.string().max(LIMITS.nameLength),
        z.array(vec3).max(LIMITS.recipePoints).readonly(),
      ]),
    ),
  })
  .readonly();

export const nodeSchema = z
  .object({
    id,
    name: z.string().min(1).max(LIMITS.nameLength),
    asset: id,
    position: vec3,
    rotation: z
      .tuple([z.number(), z.number(), z.number(), z.number()])
      .refine((parts) => Math.abs(Math.hypot(...parts) - 1) < 1e-3, 'must be a unit quaternion')
      .readonly(),
    scale: z.tuple([factor, factor, factor]).readonly(),
    visible: z.boolean(),
    wireframe: z.boolean(),
    recipe: recipeSchema.optional(),
  })
  .readonly();

export const viewSchema = z
  .object({
    splatScale: z.number().min(0).max(10),
    maxShDegree: z.literal([0, 1, 2, 3]),
    /** In stops. */
    exposure: z.number().min(-16).max(16),
  })
  .readonly();

/** The camera's up is the world's, +Y. The field of view is the vertical one. */
export const poseSchema = z
  .object({ position: vec3, target: vec3, fieldOfViewDegrees: z.number().min(1).max(170) })
  .refine(({ position, target }) => position.some((value, axis) => value !== target[axis]), 'looks at its own position')
  .readonly();

export const documentSchema = z
  .object({
    version: z.literal(DOCUMENT_VERSION),
    assets: z.record(id, manifestSchema),
    nodes: z.array(nodeSchema).max(LIMITS.nodes).readonly(),
    view: viewSchema,
    camera: poseSchema,
  })
  .refine(({ nodes }) => new Set(nodes.map((node) => node.id)).size === nodes.length, 'two nodes have the same id')
  .refine(({ nodes, assets }) => nodes.every((node) => Object.hasOwn(assets, node.asset)), 'a node has no asset')
  .readonly();

export type NodeId = string;
export type AssetId = string;
export type Manifest = z.infer<typeof manifestSchema>;
export type Recipe = z.infer<typeof recipeSchema>;
export type SceneNode = z.infer<typeof nodeSchema>;
export type Transform = Pick<SceneNode, 'position' | 'rotation' | 'scale'>;
export type ViewSettings = z.infer<typeof viewSchema>;
export type CameraPose = z.infer<typeof poseSchema>;

/** What autosave stores and a link carries. */
export type SceneDocument = z.infer<typeof documentSchema>;

/**
 * The part of the document that edits change and undo restores. Nodes name assets by an id given at import, not by
 * hash, so a file can be drawn while it is still being hashed; the manifests join when the document is written out.
 */
export type Scene = Pick<SceneDocument, 'nodes' | 'view'>;

export const EMPTY_SCENE: Scene = { nodes: [], view: { splatScale: 1, maxShDegree: 3, exposure: 0 } };
export const IDENTITY_TRANSFORM: Transform = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
export const DEFAULT_POSE: CameraPose = { position: [3, 2, 4], target: [0, 0, 0], fieldOfViewDegrees: 50 };

/** Short, since links carry it, and random, so that parts of two documents can be put together. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => (byte % 32).toString(32)).join('');
}
