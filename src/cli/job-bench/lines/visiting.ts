import { line, type PageLine, type Sequence } from '../line.ts';

/** Stands the garden upright, and looks from the first of its reference cameras. */
const faceTheMonument = async ({ ids }: { ids: readonly string[] }): Promise<void> => {
  for (const id of ids)
    tessera.transform(id, { position: [0, 0, 0], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: [1, 1, 1] });
  tessera.setCamera({ position: [7, 1, 48.8], target: [5.34, 0.45, 38.95], fieldOfViewDegrees: 36 });
  await tessera.idle();
};

const visiting = (before?: PageLine['before']): readonly PageLine[] => [
  line(
    'over-a-slow-line',
    async () => (await tessera.share({ viewOnly: true })).link,
    () => undefined,
    { before, visit: 'slow line' },
  ),
];

export const VISITING_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'visit', inputs: ['garden'], lines: visiting(faceTheMonument) },
  { topic: 'visit', inputs: ['sponza'], lines: visiting() },
];
