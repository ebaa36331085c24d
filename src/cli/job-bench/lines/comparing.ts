/** Aligning and comparing. A turned copy of the input is set against the input itself. */
import { line, type PageLine, type Sequence } from '../line.ts';

const COPY: readonly PageLine[] = [
  line(
    'align',
    ({ id }) => tessera.align(tessera.nodes().at(-1)!.id, id),
    ({ overlap = 0, rms }, { size }) => overlap > 0.9 && rms < size / 1000,
    {
      before: ({ id, size }) => tessera.move(tessera.duplicate([id]), { turn: [0.6, 0, 0, 0.8], shift: [size, 0, 0] }),
    },
  ),
  line(
    'deviation',
    ({ id }) => tessera.deviation(tessera.nodes().at(-1)!.id, id),
    ({ max }, { size }) => max < size / 1000,
  ),
  line(
    'exportDeviation',
    () => tessera.exportDeviation('csv'),
    async (file, { resultOf }) =>
      (await file.text()).trim().split('\n').length === resultOf<{ count: number }>('deviation').count + 1,
  ),
  line(
    'endDeviation',
    () => tessera.endDeviation(),
    () =>
      tessera.exportDeviation('csv').then(
        () => false,
        () => true,
      ),
  ),
];

const POINTS: readonly PageLine[] = [
  line(
    'setPointLook',
    ({ id }) => tessera.setPointLook(id, { coloring: 'height' }),
    async (_, { picture, opened }) => (await picture()).some((value, at) => Math.abs(value - opened[at]) > 50),
  ),
];

const VOLUME: readonly PageLine[] = [
  line(
    'measureVolume',
    ({ id, middle }) => tessera.measureVolume({ node: id, point: middle }),
    async (id, scene) => {
      const [measured, { volume = 0 }] = [tessera.measurement(id), await tessera.health(scene.id)];
      return 'volume' in measured && Math.abs(measured.volume / volume - 1) < 1e-3;
    },
  ),
];

export const COMPARING_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'compare', inputs: ['fandisk', 'beach'], lines: COPY },
  { topic: 'measure', inputs: ['fandisk', 'igea'], lines: VOLUME },
  { topic: 'points', inputs: ['room', 'beach'], lines: POINTS },
];
