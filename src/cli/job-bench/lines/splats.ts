/** Editing and fitting splats. */
import type { JobScene } from '../job-scene.ts';
import { line, type PageLine, type Sequence } from '../line.ts';

const selectFirst = { before: () => tessera.selectSplats({ shape: 'range', property: 'opacity', max: 0.5 }) };
const undoFirst = { before: ({ reset }: JobScene) => reset() };

const EDITING: readonly PageLine[] = [
  line(
    'splatCounts',
    () => tessera.splatCounts(),
    ({ splats }, { elements }) => splats === elements,
  ),
  line(
    'selectSplats',
    ({ middle, size }) => tessera.selectSplats({ shape: 'sphere', center: middle, radius: size / 3 }),
    (selected, { elements }) => selected > 0 && selected < elements,
  ),
  line(
    'growSplatSelection',
    () => tessera.growSplatSelection(),
    (selected, { resultOf }) => selected > resultOf<number>('selectSplats'),
  ),
  line(
    'invertSplatSelection',
    () => tessera.invertSplatSelection(),
    (selected, { resultOf, elements }) => selected + resultOf<number>('growSplatSelection') === elements,
  ),
  line(
    'deselectSplats',
    () => tessera.deselectSplats(),
    async () => (await tessera.splatCounts()).selected === 0,
  ),
  line(
    'splatHistogram',
    () => tessera.splatHistogram('opacity'),
    ({ counts }, { elements }) => [...counts].reduce((sum, count) => sum + count) === elements,
  ),
  line(
    'deleteSplats',
    () => tessera.deleteSplats(),
    async (count) => count > 0 && (await tessera.splatCounts()).deleted === count,
    selectFirst,
  ),
  line(
    'undo',
    () => tessera.undo(),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'redo',
    () => tessera.redo(),
    async () => (await tessera.splatCounts()).deleted > 0,
  ),
  line(
    'restoreSplats',
    () => tessera.restoreSplats(),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'hideSplats',
    () => tessera.hideSplats(),
    async () => (await tessera.splatCounts()).hidden > 0,
    selectFirst,
  ),
  line(
    'unhideSplats',
    () => tessera.unhideSplats(),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'lockSplats',
    () => tessera.lockSplats(),
    async () => (await tessera.splatCounts()).locked > 0,
    selectFirst,
  ),
  line(
    'unlockSplats',
    () => tessera.unlockSplats(),
    async () => (await tessera.splatCounts()).locked === 0,
  ),
  line(
    'adjustSplatColor',
    () => tessera.adjustSplatColor({ saturation: 0, brightness: 0.5 }),
    async (_, { looksAlike, coversAlike }) => !(await looksAlike(50)) && coversAlike(0.99),
    selectFirst,
  ),
  line(
    'transformSplats',
    ({ size }) => tessera.transformSplats([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, size / 4, 0, 1]),
    async (_, { coversAlike }) => !(await coversAlike(0.99)),
  ),
  line(
    'duplicateSplats',
    () => tessera.duplicateSplats(),
    (ids, { count }) => count(ids) > 0,
  ),
  line(
    'separateSplats',
    () => tessera.separateSplats(),
    (ids, { count, elements }) => ids.length > 0 && count() === elements,
    {
      before: ({ reset }) => (reset(), tessera.selectSplats({ shape: 'range', property: 'opacity', max: 0.5 })),
    },
  ),
  line(
    'mergeSplats',
    () => tessera.mergeSplats(),
    (id, { count, elements }) => count([id]) === elements,
    {
      before: () => tessera.select(tessera.nodes().map(({ id }) => id)),
    },
  ),
  line(
    'cropSplats',
    ({ middle, size }) => tessera.cropSplats({ shape: 'sphere', center: middle, radius: size / 3 }),
    (_, { count, elements }) => count() > 0 && count() < elements,
    undoFirst,
  ),
  line(
    'previewFloaters',
    () => tessera.previewFloaters(),
    ({ floaters }) => floaters > 0,
    undoFirst,
  ),
  line(
    'endFloaterPreview',
    () => tessera.endFloaterPreview(),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'setScale',
    () =>
      tessera.setScale(
        [
          [0, 0, 0],
          [1, 0, 0],
        ],
        2,
      ),
    (_, { node }) => node().scale[0] === 2,
  ),
  line(
    'levelGround',
    () =>
      tessera.levelGround([
        [0, 1, 0],
        [1, 1, 0],
        [0, 1, 1],
      ]),
    (_, { node }) => Math.abs(node().position[1]) > 0.9,
  ),
  line(
    'splatColorAt',
    () => tessera.splatColorAt([tessera.stats()!.width / 2, tessera.stats()!.height / 2]),
    (color) => color?.some((value) => value > 0),
    {
      // From far away, no one splat may count for much in a pixel.
      before: async ({ reset, coveredPixel }) => {
        reset();
        const { point } = (await tessera.pick(...coveredPixel))!;
        const [x, y, z] = tessera.camera().position.map((far, axis) => 0.05 * far + 0.95 * point[axis]);
        tessera.setCamera({ position: [x, y, z], target: point });
      },
    },
  ),
];

/** `resumeFit` is timed with the pause that follows it, since a running fit is never idle. */
const FITTING: readonly PageLine[] = [
  line(
    'fit',
    ({ files, large }) => tessera.fit(files, { holdout: 8, ...(large ? {} : { steps: 300, maxSide: 200 }) }),
    ({ psnr }, { large }) => psnr > (large ? 27 : 15) && `${psnr.toFixed(1)} dB on the held-out photos`,
  ),
  line(
    'fitStatus',
    () => tessera.fitStatus(),
    (status) => status?.state === 'done',
  ),
  line(
    'showPhoto',
    () => tessera.showPhoto(1),
    async (_, { resultOf }) => tessera.camera().position[0] !== resultOf<number>('x'),
    {
      before: ({ results }) => (results.x = tessera.camera().position[0]),
    },
  ),
  line(
    'fitFurther',
    () => tessera.fitFurther(tessera.fitStatus()!.node, { steps: 100 }),
    ({ steps, psnr }, { resultOf }) => steps === resultOf<number>('stepsBefore') + 100 && psnr > 15,
    { before: ({ results }) => (results.stepsBefore = tessera.fitStatus()!.step) },
  ),
  line(
    'meshCapture',
    () => tessera.meshCapture(tessera.fitStatus()!.node),
    ({ triangles, textureSide }) => triangles > 100 && `${triangles} triangles, and a texture of ${textureSide}`,
  ),
  line(
    'pauseFit',
    () => tessera.pauseFit(),
    () => tessera.fitStatus()?.state === 'paused',
    {
      before: async ({ files, results }) => {
        await tessera.newScene();
        results.longFit = tessera.fit(files, { steps: 100_000 });
        while (!(tessera.fitStatus()?.state === 'running' && tessera.fitStatus()!.step > 500))
          await new Promise((resolve) => setTimeout(resolve, 50));
      },
      whileBusy: true,
    },
  ),
  line(
    'resumeFit',
    ({ results }) => (
      (results.pausedAt = tessera.fitStatus()!.step),
      tessera.resumeFit().then(() => tessera.pauseFit())
    ),
    (_, { resultOf }) => tessera.fitStatus()!.step >= resultOf<number>('pausedAt'),
  ),
  line(
    'finishFit',
    () => tessera.finishFit(),
    (_, { count }) => tessera.fitStatus()?.state === 'done' && count() > 0,
  ),
];

export const SPLAT_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'splats', inputs: ['skull', 'garden'], lines: EDITING },
  {
    topic: 'shrink',
    inputs: ['playbot-8k', 'playbot'],
    lines: [
      line(
        'quarter',
        ({ id }) => tessera.shrink(id, { keep: 0.25 }),
        ({ psnr, psnrBeforeRefit }, { count, elements, coversAlike }) =>
          count() === Math.round(elements / 4) && psnr > psnrBeforeRefit && coversAlike(0.8),
      ),
    ],
  },
  {
    topic: 'levels',
    inputs: ['playbot-8k', 'playbot', 'garden'],
    lines: [
      line(
        'export',
        ({ id }) => tessera.exportLevels(id),
        ({ counts }, { elements }) =>
          counts[0] === elements && counts.at(-1)! < elements / 7 && `levels of ${counts.join(', ')} splats`,
      ),
    ],
  },
  { topic: 'fit', inputs: ['plush-draft', 'plush'], unopened: true, lines: FITTING },
  {
    topic: 'poses',
    inputs: ['plush-16', 'plush-photos'],
    unopened: true,
    lines: [
      line(
        'findPoses',
        ({ files }) => tessera.findPoses(files),
        ({ photos, posed, error }) =>
          posed > photos / 2 && error < 2 && `${posed} of ${photos} posed, to ${error.toFixed(2)} pixels`,
      ),
    ],
  },
];
