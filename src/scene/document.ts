import { z } from 'zod';
import { assetIdsIn } from './asset-references.ts';
import { KIND_FIELDS } from './item-kinds.ts';
import { environmentSchema } from './schema/environment.ts';
import { manifestSchema } from './schema/manifest.ts';
import { nodeSchema, type recipeSchema } from './schema/node.ts';
import { groupSchema, savedViewSchema } from './schema/organisation.ts';
import { poseSchema } from './schema/pose.ts';
import { presentationSchema } from './schema/presentation.ts';
import { publishedSchema } from './schema/published.ts';
import { timelineSchema } from './schema/timeline.ts';
import { unitSchema } from './schema/unit.ts';
import { id, LIMITS, listOf } from './schema/values.ts';
import { viewSchema } from './schema/view.ts';

export { LIMITS, nodeSchema, poseSchema, viewSchema };

export const DOCUMENT_VERSION = 3;

const sceneFields = {
  /** The objects. */
  nodes: z.array(nodeSchema).max(LIMITS.nodes).readonly(),
  /** How the scene is drawn. */
  view: viewSchema,
  /** What a length of 1 is. */
  unit: unitSchema.optional(),
  /** A group has no transform of its own. */
  groups: listOf(groupSchema),
  /** A panorama that lights the scene in place of the built-in studio. */
  environment: environmentSchema.optional(),
  ...KIND_FIELDS,
  /** Cameras that the author saved, or that came with a file. */
  savedViews: listOf(savedViewSchema),
  /** How the viewer shows the scene to a visitor. */
  presentation: presentationSchema.optional(),
};

export const documentSchema = z
  .object({
    version: z.literal(DOCUMENT_VERSION),
    /** The files of each model, mask or panorama, under a random id. Any field named `asset` holds one of these ids. */
    assets: z.record(id, manifestSchema),
    ...sceneFields,
    /** The viewport's camera. */
    camera: poseSchema,
    /** The time of the animation. */
    timeline: timelineSchema.optional(),
    /** What publishing made for visitors. An author's own document has none of it. */
    published: publishedSchema.optional(),
  })
  .refine(({ nodes }) => new Set(nodes.map((node) => node.id)).size === nodes.length, 'two nodes have the same id')
  .refine(({ nodes, assets }) => nodes.every((node) => Object.hasOwn(assets, node.asset)), 'a node has no asset')
  .refine(
    ({ assets, ...rest }) => [...assetIdsIn(rest)].every((asset) => Object.hasOwn(assets, asset)),
    'it names an asset that it does not list',
  )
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
export type Scene = Omit<SceneDocument, 'version' | 'assets' | 'camera' | 'timeline' | 'published'>;

export const EMPTY_SCENE: Scene = z
  .object(sceneFields)
  .parse({ nodes: [], view: { splatScale: 1, maxShDegree: 3, exposure: 0 } });
export const IDENTITY_TRANSFORM: Transform = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
export const DEFAULT_POSE: CameraPose = { position: [3, 2, 4], target: [0, 0, 0], fieldOfViewDegrees: 50 };

/** Short, since links carry it, and random, so that parts of two documents can be put together. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => (byte % 32).toString(32)).join('');
}
