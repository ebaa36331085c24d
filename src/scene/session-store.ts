import { createStore } from 'zustand/vanilla';
import type { Bounds } from '../geometry/maths/bounds.ts';
import type { Light } from '../geometry/looks/light.ts';
import type { UpAxis } from '../geometry/models/model.ts';
import type { SparseScene } from '../geometry/captures/sparse-model.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { DEFAULT_POSE, type AssetId, type CameraPose, type NodeId } from './document.ts';
import type { Timeline } from './schema/timeline.ts';

export type Tool = 'select' | 'move' | 'rotate' | 'scale' | 'place' | 'splats' | 'measure' | 'note';
export type HeatMap = 'off' | 'listed' | 'visited' | 'blended';

export interface Overlays {
  readonly grid: boolean;
  readonly axes: boolean;
  /** Notes, measurements and lights. Those that are selected show anyway. */
  readonly annotations: boolean;
}

export interface Job {
  readonly id: number;
  readonly label: string;
  /** From 0 to 1. Absent while it is not known. */
  readonly progress?: number;
  readonly secondsLeft?: number;
  readonly cancel: () => void;
}

export interface Alert {
  readonly id: number;
  /** An error is a refusal or a failure. After a warning, the action went ahead. */
  readonly severity: 'error' | 'warning';
  readonly message: string;
}

/** Something that Tessera suggests doing to a node. Accepting it also removes it. */
export interface Offer {
  readonly id: number;
  readonly node: NodeId;
  readonly message: string;
  /** The text of its button. */
  readonly action: string;
  readonly accept: () => void;
}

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
  readonly triangles: number;
  readonly segments: number;
  readonly points: number;
  /** Their names. */
  readonly textures: readonly string[];
  /** The file's own, in model space. */
  readonly lights?: readonly Light[];
  /** If it has animation. */
  readonly clips?: readonly { readonly name: string; readonly seconds: number }[];
  /** In model space, without stray splats. */
  readonly bounds: Bounds;
  /** If it has splats: in model space, with the centres of them all. */
  readonly fullBounds?: Bounds;
  /** The format's usual one. */
  readonly upAxis: UpAxis;
  readonly fileBytes: number;
  readonly warnings: readonly string[];
}

export interface MissingAsset {
  /** The paths of the files that it lacks. */
  readonly names: readonly string[];
  readonly bounds: Bounds | undefined;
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

/** All that the page shows besides the scene. None of it is undone, and only the camera and the timeline are saved. */
export interface SessionState {
  readonly gpu: GpuStatus;
  /** The selected rows of the Scene list, of any kind. `select` sets this and `selection` together. */
  readonly chosen: readonly string[];
  /** The objects among them and in their groups. */
  readonly selection: readonly NodeId[];
  readonly tool: Tool;
  readonly camera: CameraPose;
  readonly timeline?: Timeline;
  readonly playing?: boolean;
  /** The theme's, in display space, from 0 to 1. */
  readonly background: Vec3;
  readonly overlays: Overlays;
  readonly heatMap: HeatMap;
  /** Whether a moving view is drawn smaller where the GPU cannot keep up. */
  readonly steadyFrameRate: boolean;
  /** The level to show, of the selected object or else of the scene. */
  readonly bvhLevel: number | undefined;
  readonly bvhLines: BvhLines | undefined;
  /** The cameras and points that a search for poses has found, while it runs. */
  readonly foundSoFar?: SparseScene;
  readonly jobs: readonly Job[];
  readonly alerts: readonly Alert[];
  readonly offers: readonly Offer[];
  readonly frame: FrameStats | undefined;
  readonly memory: MemoryStats | undefined;
  /** Of the assets that are loaded. */
  readonly assets: Readonly<Record<AssetId, AssetInfo>>;
  readonly missing: Readonly<Record<AssetId, MissingAsset>>;
  /** Other hosts that the link which was opened last loads files from. */
  readonly linkHosts: readonly string[];
  /** The page shows a link's scene without the tools that edit it, and saves nothing. */
  readonly viewOnly: boolean;
  readonly save: 'off' | 'saving' | 'saved' | 'failed';
}

export const sessionStore = createStore<SessionState>(() => ({
  gpu: { state: 'starting' },
  chosen: [],
  selection: [],
  tool: 'move',
  camera: DEFAULT_POSE,
  background: [0, 0, 0],
  overlays: { grid: true, axes: true, annotations: true },
  heatMap: 'off',
  steadyFrameRate: true,
  bvhLevel: undefined,
  bvhLines: undefined,
  jobs: [],
  alerts: [],
  offers: [],
  frame: undefined,
  memory: undefined,
  assets: {},
  missing: {},
  linkHosts: [],
  viewOnly: false,
  save: 'off',
}));
