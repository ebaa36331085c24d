/** Trains one block of a site, or scores its joined blocks. Poses and looks stay as the coarse fit left them. */
import type { Photo } from '../../geometry/captures/capture.ts';
import type { HeldSplats, Site, SiteBlock } from '../../geometry/captures/site.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { PHOTO_SHARE, scorePhotos, splatRoom } from './capture-fit.ts';
import { CaptureViews } from './capture-views.ts';
import { SplatParameters } from './parameters.ts';
import { PhotoStore } from './photo-store.ts';
import { BLOCK_RECIPE } from './recipe.ts';
import type { ViewSource } from './train.ts';
import { Trainer, type Score } from './trainer.ts';

/** Splats are split this far beyond a block's cell, in viewing distances, so that both sides of a seam are sharp. */
const MARGIN = 0.03;

export interface SitePart extends WorkControl {
  readonly site: Site;
  /** With their places among the site's. */
  readonly photos: readonly (Photo & { readonly index: number })[];
  /** All that the photos see. */
  readonly splats: HeldSplats;
  /** Without one, the splats are only scored. */
  readonly block?: SiteBlock & { readonly firstStep: number; readonly outside: number };
}

export interface SiteFit {
  readonly trainer: Trainer;
  readonly source: ViewSource;
  /** The mean over the photos. */
  score(): Promise<Score>;
  release(): void;
}

/** A site keeps about one block's share of its photos on the GPU. */
export const residentPhotos = (photos: number, blocks: number): number => Math.ceil(photos / blocks);

export async function prepareSiteFit(
  gpu: Gpu,
  { site, photos, splats, block, ...control }: SitePart,
): Promise<SiteFit> {
  const { distance, dome, settings } = site;
  const { shDegree, maxSide, surface } = settings;
  const [recipe, steps, all] = [BLOCK_RECIPE, block?.steps ?? 0, [...photos.keys()]];
  Trainer.compile(gpu, { surface, refinesPoses: !block }).catch(() => undefined);
  const handles = new HandleGroup();
  try {
    const limits = {
      maxSide,
      budgetBytes: PHOTO_SHARE * gpu.memory.budget,
      mostResident: residentPhotos(site.photos.length, site.blocks.length),
    };
    const store = handles.add(await PhotoStore.open(gpu, photos, { signal: control.signal, ...limits }));
    const corrections = photos.map(({ index }) => site.photos[index].correction);
    const views = new CaptureViews(store, {
      photos,
      taught: block ? all : [],
      recipe,
      steps,
      distance,
      corrections,
      isFixed: true,
    });
    const wanted = block ? Math.min(block.outside + site.budget, splatRoom(gpu, store.bytes, shDegree)) : 0;
    const shape = {
      capacity: Math.max(1, splats.count, wanted),
      shDegree,
      origin: localOrigin(splats.blocks[0]?.positions ?? []),
    };
    const parameters = handles.add(new SplatParameters(gpu, shape));
    for (const each of splats.blocks) parameters.append(each);
    const margin = vec3.scale([1, 1, 1], MARGIN * distance);
    const trainer = handles.add(
      await Trainer.create(gpu, parameters, {
        recipe,
        steps,
        distance,
        surface,
        sky: dome,
        refinesPoses: !block,
        onlyScores: !block,
        splitsWithin: block && { min: vec3.subtract(block.cell.min, margin), max: vec3.add(block.cell.max, margin) },
        passSteps: views.order.passSteps,
        firstStep: block?.firstStep,
      }),
    );
    const isTested = photos.every(({ index }) => site.photos[index].isTested);
    return {
      trainer,
      source: (step, count) => views.forSteps(step, count),
      score: () => scorePhotos({ trainer, store, views }, all, isTested ? recipe.pose.aligningRounds : 0),
      release: () => handles.release(),
    };
  } catch (error) {
    handles.release();
    throw error;
  }
}
