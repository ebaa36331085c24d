/** Repairing a mesh and preparing it for a print. The GPU's health check judges what the workers make. */
import type { HealthReport } from '../../../ops/health/report.ts';
import { line, type PageLine, type Sequence } from '../line.ts';

const REPAIR: readonly PageLine[] = [
  line(
    'holes',
    ({ id }) => tessera.holes(id),
    async (holes, { id }) => holes.length === (await tessera.health(id)).holes,
  ),
  line(
    'repair',
    ({ id }) => tessera.repair(id),
    async ({ node, kept, changed }) => {
      const { verdict, intersectingFaces, degenerateFaces } = await tessera.health(node);
      const isSound = verdict !== 'broken' && intersectingFaces + degenerateFaces === 0;
      return isSound && `a sound solid, with ${kept} of ${kept + changed} triangles kept`;
    },
  ),
];

const SHELL: readonly PageLine[] = [
  line(
    'deleteShell',
    ({ id, middle }) => tessera.deleteShell(id, middle),
    async ({ node }, { id }) => (await tessera.health(node)).parts === (await tessera.health(id)).parts - 1,
  ),
];

const SOLID: readonly PageLine[] = [
  line(
    'overhangs',
    ({ id }) => tessera.printMap(id, 'overhangs'),
    ({ share }) => share > 0 && share < 0.5,
  ),
  line(
    'walls',
    ({ id, size }) => tessera.printMap(id, 'walls', { limit: size / 5, millimetresPerUnit: 1 }),
    async ({ area }, { id, size }) =>
      Math.abs(area / (await tessera.health(id, { thickness: size / 5 })).thinArea - 1) < 0.02,
  ),
  line(
    'endPrintMap',
    () => tessera.endPrintMap(),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'layFlat',
    ({ id, middle }) => tessera.layFlat(id, middle),
    (_, { node }) => tessera.history().steps.at(-1) === `Lay ${node().name} flat`,
  ),
  line(
    'cut',
    ({ id }) => tessera.cut(id),
    async (halves, { id }) => {
      const reports: HealthReport[] = [];
      for (const each of [id, ...halves.map(({ node }) => node)]) reports.push(await tessera.health(each));
      const [whole, first, second] = reports.map(({ volume = NaN }) => volume);
      return Math.abs((first + second) / whole - 1) < 1e-4 && 'two closed halves with the volume of the whole';
    },
    { before: ({ reset }) => reset() },
  ),
  line(
    'subtract',
    ({ id }) => tessera.combine('subtract', [id, tessera.nodes().at(-1)!.id]),
    async ({ node }, { id }) => {
      const [{ volume: whole = 0 }, { volume = 0, intersectingFaces }] = [
        await tessera.health(id),
        await tessera.health(node),
      ];
      return volume > 0 && volume < whole && intersectingFaces === 0;
    },
    {
      before: ({ id, size, reset }) => {
        reset();
        tessera.move(tessera.duplicate([id]), { shift: [size / 5, size / 7, 0] });
      },
    },
  ),
];

export const PRINTING_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'repair', inputs: ['bathtub', 'bunny'], lines: REPAIR },
  { topic: 'shell', inputs: ['bathtub', 'hunyuan'], lines: SHELL },
  { topic: 'print', inputs: ['fandisk', 'nefertiti'], lines: SOLID },
];
