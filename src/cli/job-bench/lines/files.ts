/** Opening, saving, exporting and sharing. */
import type { JobScene } from '../job-scene.ts';
import { line, type PageLine, type Sequence } from '../line.ts';
import { exportLine } from './heavy.ts';

type Listed = { id: string }[];

const DOCUMENTS: readonly PageLine[] = [
  line(
    'document',
    () => tessera.document(),
    ({ nodes }, { ids }) => nodes.length === ids.length,
  ),
  line(
    'saveProject',
    () => tessera.saveProject(),
    ({ size }, { files }) => size > files.reduce((sum, { blob }) => sum + blob.size, 0) / 10,
  ),
  line(
    'earlierStates',
    () => tessera.earlierStates(),
    (states) => states.length > 0,
    { before: ({ ids }) => tessera.delete(ids) },
  ),
  line(
    'goBackTo',
    ({ resultOf }) => tessera.goBackTo(resultOf<Listed>('earlierStates')[0].id),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'deleteEarlierStates',
    () => tessera.deleteEarlierStates(),
    async () => (await tessera.earlierStates()).length === 0,
  ),
  line(
    'newScene',
    () => tessera.newScene(),
    (_, { count }) => count() === 0,
  ),
  line(
    'recentScenes',
    () => tessera.recentScenes(),
    (scenes) => scenes.length === 1,
  ),
  line(
    'openRecentScene',
    ({ resultOf }) => tessera.openRecentScene(resultOf<Listed>('recentScenes')[0].id),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'deleteRecentScene',
    ({ resultOf }) => tessera.deleteRecentScene(resultOf<Listed>('recentScenes')[0].id),
    async () => (await tessera.recentScenes()).length === 0,
    { before: () => tessera.newScene() },
  ),
  line(
    'open-project',
    ({ resultOf }) => tessera.open([resultOf<File>('saveProject')]),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'reload',
    () => undefined,
    (_, { looksAlike }) => looksAlike(50),
    { visit: 'reload' },
  ),
];

const crop = ({ middle, size }: JobScene): Promise<void> =>
  tessera.cropSplats({ shape: 'sphere', center: middle, radius: 0.4 * size });

const sharing = (before?: PageLine['before']): readonly PageLine[] => [
  line(
    'share',
    () => tessera.share({ viewOnly: true }),
    ({ uploadedBytes }) => uploadedBytes > 0 && `${uploadedBytes} bytes sent`,
    { before },
  ),
  line(
    'open-link',
    ({ resultOf }) => resultOf<{ link: string }>('share').link,
    (_, { looksAlike }) => looksAlike(40),
    { visit: 'address' },
  ),
  line(
    'withdraw',
    ({ resultOf }) => tessera.withdraw(resultOf<{ link: string }>('share').link),
    async () => (await tessera.share({ viewOnly: true })).uploadedBytes > 0,
  ),
  line(
    'previewShare',
    () => tessera.previewShare(),
    ({ objects }, { ids }) => objects.length === ids.length,
  ),
  line(
    'saveSite',
    () => tessera.saveSite(),
    async (zip) => (await zip.slice(0, 2).text()) === 'PK' && zip.size > 1e6,
  ),
  line(
    'siteFiles',
    () => tessera.siteFiles(),
    ({ files, warnings }) => warnings.length === 0 && files.some(({ path }) => path === 'poster.jpg'),
  ),
  line(
    'shareProject',
    () => tessera.shareProject(),
    async (file, { picture, looksAlike }) => {
      const shown = await picture();
      await tessera.open([file]);
      return looksAlike(40, shown);
    },
  ),
];

export const FILE_JOBS: readonly Sequence<PageLine>[] = [
  {
    topic: 'page',
    inputs: ['nothing'],
    lines: [
      line(
        'load',
        () => location.href,
        async () => (await tessera.adapter()).name !== '',
        { visit: 'address' },
      ),
    ],
  },
  {
    topic: 'open',
    inputs: ['3-files', 'man', 'skull', '2000-files', 'nefertiti', 'sponza', 'garden'],
    unopened: true,
    lines: [
      line(
        'open',
        ({ files }) => tessera.open(files),
        async (ids, { count, picture }) =>
          (await picture()).some(Boolean) && `${count()} splats and triangles in ${ids.length} objects`,
      ),
    ],
  },
  { topic: 'documents', inputs: ['man', 'garden', '2000-files'], lines: DOCUMENTS },
  { topic: 'share', inputs: ['man', 'sponza', '2000-files'], lines: sharing() },
  { topic: 'share-cropped', inputs: ['biker', 'garden'], lines: sharing(crop) },
  {
    topic: 'export',
    inputs: ['man', 'sponza', 'cave', '2000-files'],
    lines: (['glb', 'gltf', 'stl', 'ply', 'obj', '3mf'] as const).map((format) => exportLine(format)),
  },
  {
    topic: 'export',
    inputs: ['skull', 'garden'],
    lines: (['ply', 'splat', 'glb'] as const).map((format) => exportLine(format)),
  },
];
