/** What a runtime is told, and what it tells. Both are plain data in one store, which a page may add its own keys to. */
import type { PointContents } from '../geometry/points/point-contents.ts';
import type { RayCosts } from '../engine/bvh/cost-map.ts';
import type { BvhStats } from '../engine/bvh/scene-bvh.ts';
import type { Light } from '../geometry/looks/light.ts';
import type { Bounds } from '../geometry/maths/bounds.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { UpAxis } from '../geometry/models/model.ts';
import type { Quality } from '../geometry/rays/bvh-quality.ts';
import { DEFAULT_POSE, type AssetId, type CameraPose, type NodeId } from '../scene/document.ts';
import type { Timeline } from '../scene/schema/timeline.ts';
import type { MissingAsset } from '../storage/assets.ts';
import type { JobsState } from './jobs.ts';

export type HeatMap = 'off' | 'listed' | 'visited' | 'blended';

export interface FrameStats {
  /** Frames drawn since the page opened. */
  readonly count: number;
  readonly width: number;
  readonly height: number;
  /** Empty on a GPU without timers. */
  readonly passTimes: readonly { readonly name: string; readonly ms: number }[];
  readonly visibleSplats: number;
  readonly tileEntries: number;
  readonly heatMapMax: number;
}

/** In bytes. */
export interface MemoryStats {
  readonly budget: number;
  readonly used: number;
  readonly pooled: number;
  readonly owners: readonly { readonly owner: string; readonly bytes: number; readonly count: number }[];
}

/** Counts are as placed in the model. */
export interface AssetInfo {
  readonly splats: number;
  readonly shDegree: number;
  /** Its splats are drawn by view, from levels of detail. `splats` counts the finest. */
  readonly isStreamed?: boolean;
  /** Of a streamed object that is cropped: `splats` is an estimate. */
  readonly isCountRough?: boolean;
  readonly triangles: number;
  readonly segments: number;
  readonly points: number;
  /** If it has points. */
  readonly pointContents?: PointContents;
  /** Their names. */
  readonly textures: readonly string[];
  /** The file's own, in model space. */
  readonly lights?: readonly Light[];
  /** The names of its material variants, if it has any. */
  readonly variants?: readonly string[];
  /** If it has animation. */
  readonly clips?: readonly { readonly name: string; readonly seconds: number }[];
  /** In model space, without stray splats. */
  readonly bounds: Bounds;
  /** If it has splats: in model space, with the centres of them all. */
  readonly fullBounds?: Bounds;
  /** Of a CAD file: how far its triangles may lie from its surfaces, in millimetres. */
  readonly tolerance?: number;
  /** The format's usual one. */
  readonly upAxis: UpAxis;
  /** If the file declares its unit. */
  readonly millimetresPerUnit?: number;
  readonly fileBytes: number;
  readonly warnings: readonly string[];
}

/** The boxes of one level of the BVH. */
export interface BvhLines {
  /** The ends of segments in world space, minus `origin`. */
  readonly lines: Float32Array;
  readonly origin: Vec3;
  /** How many are drawn, of the level's `total`. */
  readonly boxes: number;
  readonly total: number;
  readonly levels: number;
}

export type GpuStatus =
  | { readonly state: 'starting' | 'recovering' }
  | { readonly state: 'ready'; readonly adapter: string; readonly software: boolean }
  | {
      readonly state: 'unsupported';
      readonly reason: 'insecure-address' | 'no-webgpu' | 'no-adapter' | 'no-device';
      readonly message: string;
    };

/** What a node's splat edits make of its asset's figures. */
export type EditedInfo = Pick<AssetInfo, 'splats' | 'isCountRough' | 'bounds' | 'fullBounds'>;

export interface TraceStatus {
  /** `preparing` builds the trees and compiles the kernel. */
  readonly state: 'off' | 'preparing' | 'tracing' | 'done' | 'failed';
  /** The paths that each pixel of the viewport has so far. A fraction is the share that have one more. */
  readonly samples: number;
}

/** How much of what the view needs is on screen. */
export interface DetailStatus {
  /** It is `coarse` once a frame has every visible object, and `sharp` for as long as the view lacks nothing. */
  readonly state: 'loading' | 'coarse' | 'sharp';
  /** From 0 to 1: the share of the bytes that have come, of those that were lacking since the view was last sharp. */
  readonly progress: number;
  /** How many splats of streamed objects the last frame was drawn from. */
  readonly splats: number;
  /** How many files of streamed objects could not be had. */
  readonly skipped: number;
}

export interface BvhSettings {
  /** The viewport shows what each pixel's ray costs. */
  readonly costMap: boolean;
  /** Of the viewport's tree. The path tracer builds its own. */
  readonly quality: Quality;
  /** The tree is left unbuilt until the first pick, or until it is looked at. */
  readonly lazy?: boolean;
}

/** How the scene is looked at. The runtime's user writes it, and the runtime follows. */
export interface ViewState {
  readonly camera: CameraPose;
  readonly timeline?: Timeline;
  readonly playing?: boolean;
  /** In display space, from 0 to 1. */
  readonly background: Vec3;
  readonly heatMap: HeatMap;
  /** Whether a moving view is drawn smaller where the GPU cannot keep up. */
  readonly steadyFrameRate: boolean;
  /** The viewport leaves out shadows, ambient occlusion and edge lines, whatever the scene says, to spare a slow GPU. */
  readonly plainPicture?: boolean;
  /** The most splats of streamed objects in a frame. By default it follows the GPU's memory and speed. */
  readonly splatBudget?: number;
  readonly bvhView: BvhSettings;
  /** The level of the BVH to show, of the first selected node or else of the scene. */
  readonly bvhLevel: number | undefined;
  readonly selectedNodes: readonly NodeId[];
}

/** Only the runtime writes it. */
export interface RuntimeStatus {
  readonly gpu: GpuStatus;
  /** Of the assets that are loaded. */
  readonly assets: Readonly<Record<AssetId, AssetInfo>>;
  /** The latest figures of each node with splat edits. */
  readonly editedInfo: Readonly<Record<NodeId, EditedInfo>>;
  readonly missing: Readonly<Record<AssetId, MissingAsset>>;
  readonly frame: FrameStats | undefined;
  readonly memory: MemoryStats | undefined;
  readonly detail: DetailStatus;
  readonly trace: TraceStatus;
  readonly bvhStats?: BvhStats;
  readonly bvhLines: BvhLines | undefined;
  /** Of the last cost map. */
  readonly rayCosts?: RayCosts;
}

export interface RuntimeState extends ViewState, RuntimeStatus, JobsState {}

export const FIRST_RUNTIME_STATE: RuntimeState = {
  camera: DEFAULT_POSE,
  background: [0, 0, 0],
  heatMap: 'off',
  steadyFrameRate: true,
  bvhView: { costMap: false, quality: 'fast' },
  bvhLevel: undefined,
  selectedNodes: [],
  gpu: { state: 'starting' },
  assets: {},
  editedInfo: {},
  missing: {},
  frame: undefined,
  memory: undefined,
  detail: { state: 'loading', progress: 0, splats: 0, skipped: 0 },
  trace: { state: 'off', samples: 0 },
  bvhLines: undefined,
  jobs: [],
  alerts: [],
};
