import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { ColorAdjustment } from '../../geometry/splats/splat-edits.ts';
import type { SplatHistogram, SplatProperty } from '../../geometry/splats/splat-properties.ts';
import type { NodeId } from '../../scene/document.ts';
import type { EditOptions } from '../../scene/history.ts';
import type * as actions from '../splats/actions.ts';
import type { SplatCounts } from '../splats/counts.ts';
import type { FloaterOptions, FloaterReport } from '../splats/floaters.ts';
import { trackSplatEdit } from '../splats/order.ts';
import type { SplatRegion, SplatVolume } from '../splats/region.ts';
import type { SelectOptions } from '../splats/select.ts';
import type { TargetOptions } from '../splats/targets.ts';
import type { Bound, Workbench } from '../workbench.ts';

/**
 * Editing splats. These calls run in the order in which they were made, and other calls that read splats wait for them.
 * `nodes()` cannot wait, so await an edit before you read it there. Points are in world space, and pixels are the
 * viewport's, as for `pick`. See docs/reference/editing-splats.md.
 */
export interface SplatEditingApi {
  /** Selects the splats in a region, and returns how many are then selected. */
  selectSplats(region: SplatRegion, options?: SelectOptions): Promise<number>;
  /** Empties the selection of splats. */
  deselectSplats(options?: TargetOptions): Promise<number>;
  /** Selects the splats that are not selected, and returns how many those are. */
  invertSplatSelection(options?: TargetOptions): Promise<number>;
  /** Also selects the splats within `radius` of a selected one. By default that is three times their median size. */
  growSplatSelection(options?: TargetOptions & { readonly radius?: number }): Promise<number>;
  /** Counts the splats by one of their properties, in 128 bins. */
  splatHistogram(property: SplatProperty, options?: TargetOptions): Promise<SplatHistogram>;
  /** Returns the typical colour of the splats that show at a pixel. */
  splatColorAt(at: readonly [number, number], options?: SelectOptions): Promise<Vec3 | undefined>;
  /** Counts the splats that are present, selected, deleted, hidden and locked. */
  splatCounts(options?: TargetOptions): Promise<SplatCounts>;
  /** Deletes the selected splats, and returns how many. */
  deleteSplats(options?: TargetOptions): Promise<number>;
  /** Brings back all splats that were deleted or cropped. */
  restoreSplats(options?: TargetOptions): Promise<void>;
  /** Hides the selected splats, and returns how many. */
  hideSplats(options?: TargetOptions): Promise<number>;
  /** Shows all hidden splats again. */
  unhideSplats(options?: TargetOptions): Promise<void>;
  /** Puts the selected splats out of reach of every tool, and returns how many. */
  lockSplats(options?: TargetOptions): Promise<number>;
  /** Unlocks all locked splats. */
  unlockSplats(options?: TargetOptions): Promise<void>;
  /** Removes the splats that lie outside a box or a sphere. */
  cropSplats(volume: SplatVolume, options?: TargetOptions): Promise<void>;
  /** Moves the selected splats by an affine transform of the world, which is 16 numbers by columns. */
  transformSplats(matrix: Mat4, options?: TargetOptions & EditOptions): Promise<number>;
  /** Recolours the selected splats, or else all. A second call on the same splats amends the values of the first. */
  adjustSplatColor(adjustment: Partial<ColorAdjustment>, options?: TargetOptions & EditOptions): Promise<void>;
  /** Copies the selected splats to new objects, and returns their ids. */
  duplicateSplats(options?: TargetOptions): Promise<NodeId[]>;
  /** Moves the selected splats to new objects, and returns their ids. */
  separateSplats(options?: TargetOptions): Promise<NodeId[]>;
  /** Makes the objects one, each where it stands and with its edits, and returns its id. */
  mergeSplats(options?: TargetOptions): Promise<NodeId>;
  /** Marks floaters in the viewport and counts them. It changes nothing. */
  previewFloaters(options?: FloaterOptions): Promise<FloaterReport>;
  /** Removes those marks. */
  endFloaterPreview(): Promise<void>;
  /** Deletes the floaters of the preview, or else looks for them first. It returns how many it deleted. */
  removeFloaters(options?: FloaterOptions): Promise<number>;
  /** Lays the plane through three points on the grid, with the camera's side of it up. */
  levelGround(points: readonly Vec3[], options?: TargetOptions): Promise<void>;
  /** Scales about the world's origin until two points lie `distance` apart, and returns the factor. */
  setScale(points: readonly Vec3[], distance: number, options?: TargetOptions): Promise<number>;
}

type BoundActions = { [Name in keyof typeof actions]: Bound<(typeof actions)[Name]> };

const NAMES = [
  'selectSplats',
  'deselectSplats',
  'invertSplatSelection',
  'growSplatSelection',
  'splatHistogram',
  'splatColorAt',
  'splatCounts',
  'deleteSplats',
  'restoreSplats',
  'hideSplats',
  'unhideSplats',
  'lockSplats',
  'unlockSplats',
  'cropSplats',
  'transformSplats',
  'adjustSplatColor',
  'duplicateSplats',
  'separateSplats',
  'mergeSplats',
  'previewFloaters',
  'endFloaterPreview',
  'removeFloaters',
  'levelGround',
  'setScale',
] as const satisfies readonly (keyof SplatEditingApi)[];

/** It resolves only once the edit is applied, so that `nodes()` straight after it gives the new figures. */
const lazily =
  (workbench: Workbench, name: keyof SplatEditingApi) =>
  (...given: unknown[]): Promise<unknown> =>
    trackSplatEdit(
      workbench,
      import('../splats/actions.ts').then(async (loaded) => {
        const result: unknown = await Reflect.apply(loaded[name], undefined, [workbench, ...given]);
        await workbench.runtime.settled();
        return result;
      }),
    );

export const splatEditingApi = (workbench: Workbench): SplatEditingApi =>
  Object.fromEntries(NAMES.map((name) => [name, lazily(workbench, name)])) as unknown as BoundActions;
