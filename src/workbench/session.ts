import type { SparseScene } from '../geometry/captures/sparse-model.ts';
import type { PartId } from '../geometry/models/parts.ts';
import { FIRST_RUNTIME_STATE, type RuntimeState } from '../runtime/state.ts';
import type { CameraPose, NodeId } from '../scene/document.ts';
import type { ItemId } from '../scene/items.ts';
import type { Snapping } from '../scene/snapping.ts';

export type Tool = 'select' | 'move' | 'rotate' | 'scale' | 'place' | 'splats' | 'measure' | 'note';

export interface Overlays {
  readonly grid: boolean;
  readonly axes: boolean;
  /** Notes, measurements and lights. Those that are selected show anyway. */
  readonly annotations: boolean;
}

/** A photo of a capture that the viewport is wiped against, as the fit sees it. */
export interface ShownPhoto {
  readonly index: number;
  readonly image: ImageData;
  readonly camera: BorrowedCamera;
}

/** The camera that a comparison with a photo has set, and the one that the user had before. */
export interface BorrowedCamera {
  readonly photo: CameraPose;
  readonly own: CameraPose;
}

/** Something that Tessera suggests doing to a node. Accepting it also removes it. */
export interface Offer {
  readonly id: string;
  readonly node: NodeId;
  /** Without this, it is about the node's size. */
  readonly isAboutUp?: boolean;
  readonly message: string;
  /** The text of its button. */
  readonly action: string;
  readonly accept: () => void;
}

export interface SomeParts {
  readonly node: NodeId;
  readonly parts: readonly PartId[];
}

/** All that the page shows besides the scene. None of it is undone, and only the camera and the timeline are saved. */
export interface SessionState extends RuntimeState {
  /** The selected rows of the Scene list, of any kind. `select` keeps `selectedNodes` in step: the nodes among and under them. */
  readonly selection: readonly ItemId[];
  /** Parts of one object. While there are any, `selection` is that object alone. */
  readonly selectedParts?: SomeParts;
  readonly tool: Tool;
  readonly snapping: Snapping;
  readonly overlays: Overlays;
  readonly photo?: ShownPhoto;
  /** The cameras and points that a search for poses has found, while it runs. */
  readonly foundSoFar?: SparseScene;
  readonly offers: readonly Offer[];
  /** Other hosts that the link which was opened last loads files from. */
  readonly linkHosts: readonly string[];
  readonly save: 'off' | 'saving' | 'saved' | 'failed';
}

export const FIRST_SESSION: SessionState = {
  ...FIRST_RUNTIME_STATE,
  selection: [],
  tool: 'move',
  snapping: { on: false, degrees: 15, percent: 10 },
  overlays: { grid: true, axes: true, annotations: true },
  offers: [],
  linkHosts: [],
  save: 'off',
};
