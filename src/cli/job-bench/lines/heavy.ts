/** The jobs that people wait for longest, each the first of its kind in its browser. */
import type { ExportFormat } from '../../../ops/export-formats.ts';
import type { JobScene } from '../job-scene.ts';
import { line, type PageLine, type Sequence, type Verdict } from '../line.ts';
import { meshoptimizerRemesh, meshoptimizerSimplify, splatTransform, type Peer } from '../peers.ts';

type Remeshed = Awaited<ReturnType<typeof tessera.remesh>>;

const isSameSolid = async ({ node, after, maxError, voxelSize }: Remeshed, scene: JobScene): Promise<Verdict> =>
  after.mesh?.watertight &&
  scene.count([node]) === after.triangles &&
  (await scene.coversAlike(0.9)) &&
  `${after.triangles} triangles, watertight, within ${(maxError / voxelSize).toFixed(2)} voxels, with the same outline`;

const undoFirst = { before: ({ reset }: JobScene) => reset() };

const SOLID = line('remesh-1024', ({ id }) => tessera.remesh(id, { resolution: 1024 }), isSameSolid);

/** Exports what is visible, in the format that the line is named after. */
export const exportLine = (format: ExportFormat, peer?: Peer): PageLine =>
  line(
    format,
    ({ lineName }) => tessera.exportScene(lineName as ExportFormat),
    (file, { reopens }) => reopens(file),
    { peer },
  );

/** Drags the slider that the line is named after for a second, with the mouse at 60 Hz. Its check gives the rate. */
const dragLine = (name: string): PageLine =>
  line(
    name,
    async ({ lineName }) => {
      const box = document.querySelector(`[role=tabpanel] input[aria-label^="${lineName}" i]`)!;
      const row = box.closest('.tp-lblv')!;
      const { right, top } = row.querySelector('.tp-sldv_k')!.getBoundingClientRect();
      // Unlike a mouse event, a pointer event keeps fractions of a pixel, so that each move gives a new value.
      const send = (target: EventTarget, type: string, byPx: number): boolean =>
        target.dispatchEvent(new PointerEvent(type, { clientX: right + byPx, clientY: top, bubbles: true }));
      const status = (): HTMLElement | null => document.querySelector('[data-updates]');
      const counts = (): number[] => [Number(status()?.dataset.updates), tessera.stats()!.count, performance.now()];
      // The resolution stays near 512, and the lengths go to a few millimetres.
      const spanPx = lineName === 'resolution' ? -0.6 : 8;
      send(row.querySelector('.tp-sldv_t')!, 'mousedown', spanPx / 2);
      send(document, 'mousemove', spanPx);
      await tessera.idle();
      const before = counts();
      for (let step = 0; performance.now() - before[2] < 1000; step++) {
        send(document, 'mousemove', spanPx * (0.2 + 0.1 * Math.abs((step % 16) - 8)));
        await new Promise((resolve) => setTimeout(resolve, 16));
      }
      const [updates, frames, ms] = counts().map((count, i) => count - before[i]);
      const resolution = /\d+/.exec(status()?.textContent ?? '')?.[0];
      send(document, 'mouseup', spanPx);
      const rate = (count: number): string => ((1000 * count) / ms).toFixed(1);
      return updates > 0 && `${rate(updates)} solids and ${rate(frames)} frames a second, at resolution ${resolution}`;
    },
    (rate, { ids }) => tessera.nodes().length === ids.length + 1 && rate,
    {
      before: async ({ id, lineName, reset }) => {
        reset();
        const hollow = lineName === 'wall' ? '2mm' : undefined;
        tessera.select([(await tessera.remesh(id, { resolution: 512, size: 100, hollow, drain: 0 })).node]);
        [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Remesh')!.click();
        const slider = `[role=tabpanel] input[aria-label^="${lineName}" i]`;
        while (!document.querySelector(slider)) await new Promise((resolve) => setTimeout(resolve, 10));
      },
    },
  );

export const HEAVY_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'live-remesh', inputs: ['nefertiti'], lines: ['cut', 'resolution', 'offset', 'wall'].map(dragLine) },
  {
    topic: 'remesh',
    inputs: ['nefertiti', 'igea', 'fandisk', 'bathtub'],
    lines: [
      line('256', ({ id }) => tessera.remesh(id, { resolution: 256 }), isSameSolid, {
        peer: meshoptimizerRemesh('256'),
      }),
      line('512', ({ id }) => tessera.remesh(id, { resolution: 512 }), isSameSolid, undoFirst),
      line('1024', ({ id }) => tessera.remesh(id, { resolution: 1024 }), isSameSolid, undoFirst),
      line(
        'to-50000-faces',
        ({ id }) => tessera.remesh(id, { resolution: 512, faces: 50_000 }),
        async ({ node, after }, { count, coversAlike }) =>
          after.mesh?.watertight && count([node]) <= 50_000 && coversAlike(0.9),
        undoFirst,
      ),
    ],
  },
  {
    topic: 'bake',
    inputs: ['man', 'hunyuan'],
    lines: [
      line(
        '256',
        ({ id }) => tessera.remesh(id, { resolution: 256, appearance: 'texture' }),
        ({ node, after }, scene) =>
          after.mesh?.watertight && scene.node(node).info!.textures.length > 0 && scene.looksAlike(28),
      ),
    ],
  },
  {
    topic: 'splats-to-mesh',
    inputs: ['skull', 'biker', 'playbot'],
    lines: [
      line(
        '256',
        ({ id }) => tessera.remesh(id, { resolution: 256 }),
        ({ after }, { coversAlike }) => after.mesh?.watertight && coversAlike(0.6),
      ),
    ],
  },
  {
    topic: 'health',
    inputs: ['nefertiti', 'igea', 'fandisk'],
    lines: [
      line(
        'source',
        ({ id }) => tessera.health(id),
        ({ triangles, holes, volume = 0 }, { elements }) => triangles === elements && holes === 0 && volume > 0,
      ),
      SOLID,
      line(
        'solid',
        ({ resultOf }) => tessera.health(resultOf<Remeshed>('remesh-1024').node),
        ({ triangles, holes, intersectingFaces, volume = 0 }, { count, resultOf }) =>
          triangles === count() &&
          holes === 0 &&
          Math.abs(volume / resultOf<{ volume: number }>('source').volume - 1) < 0.01 &&
          `${triangles} triangles with the source's volume, no holes and ${intersectingFaces} crossing faces`,
      ),
    ],
  },
  {
    topic: 'simplify',
    inputs: ['nefertiti', 'igea', 'fandisk'],
    lines: [
      SOLID,
      line(
        'solid',
        ({ resultOf }) => tessera.simplify(resultOf<Remeshed>('remesh-1024').node, { faces: 50_000 }),
        (_, { count, coversAlike }) => count() <= 50_000 && coversAlike(0.95),
        { peer: meshoptimizerSimplify('solid', () => 50_000, 'remesh-1024') },
      ),
      line(
        'source',
        ({ id }) => tessera.simplify(id, { faces: 5000 }),
        (_, { count, coversAlike }) => count() <= 5000 && coversAlike(0.95),
        { ...undoFirst, peer: meshoptimizerSimplify('source', () => 5000) },
      ),
    ],
  },
  {
    topic: 'simplify',
    inputs: ['bathtub', 'bed', 'adis', 'bunny', 'hunyuan'],
    lines: [
      line(
        'quarter',
        ({ id, elements }) => tessera.simplify(id, { faces: elements >> 2 }),
        (_, { count, elements, coversAlike }) => count() <= elements / 4 && coversAlike(0.95),
        { peer: meshoptimizerSimplify('quarter', (given) => given >> 2) },
      ),
    ],
  },
  {
    topic: '3mf',
    inputs: ['nefertiti', 'igea', 'fandisk'],
    lines: [
      SOLID,
      line(
        'solid',
        ({ resultOf }) => tessera.export(resultOf<Remeshed>('remesh-1024').node, '3mf'),
        (file, { reopens }) => reopens(file),
      ),
    ],
  },
  ...(['sog', 'spz', 'compressed.ply'] as const).map((format): Sequence<PageLine> => ({
    topic: format,
    inputs: ['garden', 'playbot', 'skull', 'biker'],
    lines: [exportLine(format, splatTransform(format))],
  })),
  {
    topic: 'floaters',
    inputs: ['garden', 'playbot', 'skull'],
    lines: [
      line(
        'remove',
        () => tessera.removeFloaters(),
        async (removed, { picture, looksAlike, reset }) => {
          const { deleted } = await tessera.splatCounts();
          // From outside, the floaters are much of a place's picture, so the subject is compared from close by.
          const { position, target } = tessera.camera();
          const [x, y, z] = position.map((at, axis) => 0.1 * at + 0.9 * target[axis]);
          tessera.setCamera({ position: [x, y, z], target });
          const cleaned = await picture();
          reset();
          await tessera.idle();
          const alike = await looksAlike(25, cleaned);
          return removed > 0 && deleted === removed && alike && `${removed} splats removed, and ${alike}`;
        },
      ),
    ],
  },
];
