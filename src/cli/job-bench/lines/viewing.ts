/** Looking at a scene, and asking about it. */
import { line, type PageLine, type Sequence } from '../line.ts';

const VIEW: readonly PageLine[] = [
  line(
    'idle',
    () => tessera.idle(),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'adapter',
    () => tessera.adapter(),
    ({ name }) => name !== '',
  ),
  line(
    'memory',
    () => tessera.memory(),
    ({ used }) => used > 0,
  ),
  line(
    'stats',
    () => tessera.stats(),
    (stats) => stats && stats.count > 0,
  ),
  line(
    'camera',
    () => tessera.camera(),
    ({ fieldOfViewDegrees }) => fieldOfViewDegrees > 0,
  ),
  line(
    'settings',
    () => tessera.settings(),
    ({ splatScale }) => splatScale === 1,
  ),
  line(
    'pick',
    ({ coveredPixel }) => tessera.pick(...coveredPixel),
    (hit, { ids }) => hit && ids.includes(hit.node),
  ),
  line(
    'render',
    () => tessera.render(),
    ({ width, pixels }) => width === 1920 && pixels.some((value, at) => at % 4 < 3 && value > 0),
  ),
  line(
    'renderPng',
    () => tessera.renderPng(),
    async ({ png }) => (await createImageBitmap(png)).width === 1920,
  ),
  line(
    'raycast',
    ({ middle: [x, y, z], size }) =>
      tessera.raycast(
        new Float32Array(6e5).map((_, at) =>
          at % 6 < 3 ? [x, y + size, z][at % 6] : at % 6 === 4 ? -1 : Math.sin(at * at) / 4,
        ),
      ),
    (hits) => hits.length === 1e5 && hits.some(Number.isFinite),
  ),
  line(
    'recordVideo',
    () => tessera.recordVideo({ seconds: 2 }),
    ({ type, size }) => type.startsWith('video/') && size > 1e4,
  ),
  // A new camera costs one frame, and the autosave.
  line(
    'setCamera',
    () => tessera.setCamera({ fieldOfViewDegrees: 30 }),
    async (_, { looksAlike }) => !(await looksAlike(50)),
  ),
  line(
    'lookFrom',
    () => tessera.lookFrom('top'),
    () => Math.abs(tessera.camera().position[0] - tessera.camera().target[0]) < 0.01,
  ),
  line(
    'frame',
    () => tessera.frame(),
    () => tessera.camera().target[0] < 1e4,
    {
      before: () => tessera.setCamera({ target: [1e4, 0, 0] }),
    },
  ),
  line(
    'setPresentation',
    () => tessera.setPresentation({ title: 'A title' }),
    async () => (await tessera.document()).presentation?.title === 'A title',
  ),
  line(
    'presentation',
    () => tessera.presentation(),
    ({ title }) => title === 'A title',
  ),
  line(
    'setSettings',
    () => tessera.setSettings({ exposure: 1 }),
    () => tessera.settings().exposure === 1,
  ),
  line(
    'setSteadyFrameRate',
    () => tessera.setSteadyFrameRate(false),
    (_, { resultOf }) => tessera.stats()!.width === resultOf<{ width: number }>('stats').width,
  ),
  line(
    'setPlainPicture',
    () => tessera.setPlainPicture(true),
    () => tessera.stats()!.passTimes.every(({ name }) => name !== 'shade'),
  ),
];

const TREE: readonly PageLine[] = [
  line(
    'setBvh',
    () => tessera.setBvh({ quality: 'high', costMap: true }),
    () => tessera.bvh().rayCosts!.mean > 0,
  ),
  line(
    'bvh',
    () => tessera.bvh(),
    ({ stats }) => stats!.nodes > 0,
  ),
];

const TRACING: readonly PageLine[] = [
  line(
    'setTraceSettings',
    () => tessera.setTraceSettings({ samples: 16 }),
    () => tessera.traceSettings().samples === 16,
  ),
  line(
    'traceSettings',
    () => tessera.traceSettings(),
    ({ samples }) => samples === 16,
  ),
  line(
    'setEnvironment',
    () => tessera.setEnvironment({ intensity: 2 }),
    async () => (await tessera.document()).environment?.intensity === 2,
  ),
  line(
    'setTracing',
    () => tessera.setTracing(true),
    () => tessera.traceStatus().samples > 0,
  ),
  line(
    'traceStatus',
    () => tessera.traceStatus(),
    ({ state }) => state === 'tracing' || state === 'done',
  ),
  line(
    'render',
    () => tessera.render({ mode: 'trace', width: 1280, height: 720 }),
    ({ pixels }) => pixels.some((value, at) => at % 4 < 3 && value > 0),
    { before: () => tessera.setTracing(false) },
  ),
];

const ANIMATION: readonly PageLine[] = [
  line(
    'clips',
    ({ id }) => tessera.clips(id),
    (clips) => clips.length === 1,
  ),
  line(
    'setTime',
    () => tessera.setTime(0.5),
    // In the large scene, the figure is too small to be seen moving.
    async (_, { large, looksAlike }) => tessera.timeline().seconds === 0.5 && (large || !(await looksAlike(70))),
  ),
  line(
    'timeline',
    () => tessera.timeline(),
    ({ seconds }) => seconds === 0.5,
  ),
  line(
    'setLoop',
    () => tessera.setLoop(false),
    () => !tessera.timeline().loop,
  ),
  line(
    'play',
    () => tessera.play(),
    () => tessera.timeline().playing || tessera.timeline().seconds! > 0.5,
  ),
  line(
    'pause',
    () => tessera.pause(),
    () => !tessera.timeline().playing,
  ),
  line(
    'setClip',
    ({ id }) => tessera.setClip(id, 'none'),
    (_, { looksAlike }) => looksAlike(50),
  ),
];

const SPECTRA: readonly PageLine[] = [
  line(
    'spectrum',
    () => tessera.spectrum(),
    ({ power }) => power[0] > power.at(-1)!,
  ),
  line(
    'exportSpectrum',
    () => tessera.exportSpectrum('png'),
    async (file) => (await createImageBitmap(file)).width > 100,
  ),
  line(
    'aliasing',
    () => tessera.aliasing(),
    ({ share }) => share > 0 && share < 1,
  ),
  line(
    'surveyTextures',
    () => tessera.surveyTextures(),
    (found) => found.length > 0 && found.every((each) => 'needs' in each),
  ),
  line(
    'exportTexture',
    ({ id }) => tessera.exportTexture({ node: id, index: 0 }),
    async (file) => (await createImageBitmap(file)).width > 1,
  ),
  line(
    'filterTexture',
    ({ id }) => tessera.filterTexture({ node: id, index: 0 }, { lowPass: 0.02 }),
    async (_, { id }) => {
      const { power } = await tessera.spectrum({ texture: { node: id, index: 0 } });
      return power.at(-1)! < 1e-6 * power[0];
    },
  ),
];

const FIELDS: readonly PageLine[] = [
  line(
    'estimateRemesh',
    ({ id }) => tessera.estimateRemesh(id),
    ({ triangles }) => triangles > 1e4,
  ),
  line(
    'distanceField',
    ({ id }) => tessera.distanceField(id),
    ({ distances }) => distances[0] > 0 && distances.some((value) => value < 0),
  ),
  line(
    'exportFieldSpectrum',
    ({ resultOf }) => tessera.exportFieldSpectrum(resultOf('distanceField'), 'png'),
    async (file) => (await createImageBitmap(file)).width > 16,
  ),
  line(
    'highlight',
    ({ id }) => tessera.highlight(id, ['thinFaces', 'intersectingFaces']),
    async (_, { id, elements }) => (await tessera.health(id)).triangles === elements,
  ),
  line(
    'smooth',
    ({ id, size }) => tessera.smooth(id, { wavelength: size / 30 }),
    ({ after }, { coversAlike }) => after.mesh?.watertight && coversAlike(0.8),
  ),
  line(
    'agreement',
    ({ resultOf }) => tessera.agreement(resultOf<{ node: string }>('smooth').node),
    ({ featureSize }, { size }) => featureSize > 0 && featureSize < size / 4,
  ),
  line(
    'compare',
    ({ resultOf }) => tessera.compare(resultOf<{ node: string }>('smooth').node, 'deviation'),
    (figures, { size }) => figures && figures.mean > 0 && figures.mean < size / 30,
  ),
  line(
    'endComparison',
    () => tessera.endComparison(),
    (_, { coversAlike }) => coversAlike(0.8),
  ),
];

export const VIEWING_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'view', inputs: ['man', 'sponza', 'garden'], lines: VIEW },
  { topic: 'bvh', inputs: ['man', 'sponza', 'garden'], lines: TREE },
  { topic: 'trace', inputs: ['man-and-sky', 'sponza-and-sky'], lines: TRACING },
  { topic: 'animation', inputs: ['man', 'man-and-cave'], lines: ANIMATION },
  { topic: 'spectra', inputs: ['man', 'sponza'], lines: SPECTRA },
  { topic: 'fields', inputs: ['fandisk', 'igea'], lines: FIELDS },
];
