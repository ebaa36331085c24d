import type { Camera } from '../../geometry/cameras/camera.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { DEFAULT_FRAME_SETTINGS, type FrameSettings } from '../frame/request.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { BlendStage } from '../splats/blend.ts';
import { slotCountOf, type SplatObject } from '../splats/project.ts';
import { SplatRasteriser, type SplatFrame } from '../splats/splat-rasteriser.ts';
import { holdSplats } from './page-copies.ts';

/** A word per slot: the objects' splats numbered one after another. A weight is alpha times transmittance at a pixel. */
export interface Contribution {
  /** f32: the weights added up over all pixels of all views. */
  readonly sum: BufferHandle;
  /** f32: the largest weight. */
  readonly peak: BufferHandle;
  /** u32: how many views blended the splat at all. */
  readonly views: BufferHandle;
  readonly release: () => void;
}

export interface ContributionOptions extends WorkControl {
  /** For the scale of splats, their filter and section planes. */
  readonly settings?: FrameSettings;
}

const FOLD_THREADS = 256;
/** The GPU works on one view while the CPU learns whether the other had room enough. */
const VIEWS_AT_ONCE = 2;

export const compileContribution = (gpu: Gpu): Promise<Kernel[]> =>
  Promise.all(['main', 'fold'].map((entry) => gpu.kernels.compute({ name: 'select/contribution', entry })));

/** A splat's weights add up to less than the number of pixels, so this many units to each still fit a word. */
const unitsFor = ({ width, height }: Camera): number => 2 ** Math.min(20, Math.floor(31.9 - Math.log2(width * height)));

/** How much each splat adds to the pictures of these cameras. */
export async function measureContribution(
  gpu: Gpu,
  objects: readonly SplatObject[],
  cameras: readonly Camera[],
  { signal, onProgress, settings = DEFAULT_FRAME_SETTINGS }: ContributionOptions = {},
): Promise<Contribution> {
  const count = slotCountOf(objects);
  const [kept, working] = [new HandleGroup(), new HandleGroup()];
  const perSlot = (group: HandleGroup, label: string): BufferHandle =>
    group.add(gpu.memory.createBuffer({ label, owner: 'splat contribution', size: 4 * Math.max(1, count) }));
  try {
    const sets = objects.map(({ splats }) => splats);
    working.add(holdSplats(gpu, sets));
    const totals = { sum: perSlot(kept, 'sums'), peak: perSlot(kept, 'peaks'), views: perSlot(kept, 'view counts') };
    const [weigh, fold] = await compileContribution(gpu);
    let ofView: Record<'viewSums' | 'viewPeaks', BufferHandle>;
    const inBlendsPlace: BlendStage = (recorder, lists, region, { camera }) => {
      const weighing = { region, sizePx: [camera.width, camera.height], units: unitsFor(camera) };
      recorder.dispatch(weigh, { ...lists, ...ofView, weighing }, region.size);
    };
    const draw = await new SplatRasteriser(gpu, { keepsRoom: true }).prepare(
      { splats: true, meshes: false, counts: false },
      inBlendsPlace,
    );

    let [started, done] = [0, 0];
    const weighViews = async (): Promise<void> => {
      const own = { viewSums: perSlot(working, 'sums of a view'), viewPeaks: perSlot(working, 'peaks of a view') };
      const isWeighed = async (camera: Camera): Promise<boolean> => {
        signal?.throwIfAborted();
        ofView = own;
        // Only the blend has targets.
        const frame: Omit<SplatFrame, 'targets'> = { ...settings, maxShDegree: 0, objects, camera };
        const { complete } = await gpu.submit('weigh splats', (recorder) => {
          for (const buffer of Object.values(own)) recorder.clear(buffer);
          return draw(recorder, frame as SplatFrame);
        });
        return complete;
      };
      while (started < cameras.length) {
        const camera = cameras[started++];
        while (!(await isWeighed(camera)));
        const bindings = { ...totals, ...own, folding: { count, units: unitsFor(camera) } };
        gpu.submit('add up weights', (recorder) => recorder.dispatch(fold, bindings, Math.ceil(count / FOLD_THREADS)));
        done++;
        onProgress?.(done / cameras.length);
      }
    };
    await allStopped(Array.from({ length: count > 0 ? Math.min(VIEWS_AT_ONCE, cameras.length) : 0 }, weighViews));
    return { ...totals, release: () => kept.release() };
  } catch (error) {
    kept.release();
    throw error;
  } finally {
    working.release();
  }
}
