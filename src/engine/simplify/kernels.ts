import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { preparePack, type Pack } from '../mesh/pack.ts';
import { entryKernels } from '../mesh/work.ts';
import { prepareCompact, type Scan } from '../primitives/scan.ts';
import { prepareSort, type Sort } from '../primitives/sort.ts';

/** By the files of `shaders/simplify`, slowest to compile first. */
const ENTRIES = {
  guard: ['guard', 'screen', 'boundFaces', 'boundLevel'],
  choose: ['choose'],
  faces: ['placeVertices', 'keyFaces', 'markLeft', 'moveFaces'],
  fans: ['linkFans', 'sortFans'],
  start: ['sumPlanes', 'markPieces'],
  elect: ['tallyOffers', 'drawLine', 'nominate', 'elect', 'settleRivals'],
  collapse: ['collapse', 'handOverWedges'],
  samples: ['listSamples', 'testSamples', 'followCollapses', 'followSweep'],
} as const;

const FILES_WITH_WEDGES = new Set(['choose', 'start']);
/** Only a mesh with wedges needs these. */
const WEDGE_ENTRIES = new Set(['markPieces', 'handOverWedges']);

export type SimplifyKernels = Record<(typeof ENTRIES)[keyof typeof ENTRIES][number], Kernel> & {
  readonly sort: Sort;
  readonly compact: Scan;
  readonly pack: Pack;
};

export interface SimplifyVariant {
  /** Corners have attributes, or belong to several pieces. */
  readonly hasWedges: boolean;
  /** There is an error bound. Without one, the kernels of `samples` are left out. */
  readonly hasBound: boolean;
}

export async function simplifyKernels(gpu: Gpu, { hasWedges, hasBound }: SimplifyVariant): Promise<SimplifyKernels> {
  const files = Object.entries(ENTRIES)
    .filter(([file]) => hasBound || file !== 'samples')
    .map(([file, entries]) => {
      const conditions = { WEDGES: hasWedges && FILES_WITH_WEDGES.has(file) };
      return entryKernels(
        gpu,
        { name: `simplify/${file}`, conditions },
        entries.filter((entry) => hasWedges || !WEDGE_ENTRIES.has(entry)),
      );
    });
  const [sort, compact, pack, ...own] = await Promise.all([
    prepareSort(gpu),
    prepareCompact(gpu),
    preparePack(gpu),
    ...files,
  ]);
  return Object.assign({ sort, compact, pack }, ...own);
}
