/** The command line, from starting Node until it exits. */
import type { CommandLine } from '../command-runner.ts';
import type { Sequence } from '../line.ts';
import { splatTransform, type Peer } from '../peers.ts';

/** Named after its first word, unless it has a name. */
const command = (words: string, check: CommandLine['check'], more: Partial<CommandLine> = {}): CommandLine => ({
  name: words.split(' ')[0],
  words,
  check,
  ...more,
});

const convert = (extension: string, peer?: Peer): CommandLine =>
  command(
    `convert FILES -o out.${extension}`,
    async ({ count, paths }) =>
      (await count([`out.${extension}`])) === (await count(paths)) && 'it holds all of the input',
    { name: `convert-${extension}`, peer },
  );

const ANY_SCENE: readonly CommandLine[] = [
  command('render FILES -o out.png', async ({ picture }) =>
    (await picture('out.png')).some((value) => value % 255 > 0),
  ),
  command('render FILES --part 1/1 -o part.png', async ({ picture }) => (await picture('part.png')).some(Boolean), {
    name: 'render-part',
  }),
  command('merge part.png -o merged.png', async ({ picture }) => {
    const [merged, whole] = [await picture('merged.png'), await picture('out.png')];
    return merged.every((value, at) => value === whole[at]);
  }),
  command('video FILES --seconds 1 -o out.mp4', async ({ size }) => (await size('out.mp4')) > 10_000),
  command('raycast FILES --rays array.npy -o hits.npy', async ({ array }) =>
    (await array('hits.npy')).some(Number.isFinite),
  ),
  command('share FILES --server URL', ({ stdout }) => stdout.includes('#scene=')),
  command('links --data STORE --json', ({ json }) => json<{ links: unknown[] }>().links.length === 1),
  command('withdraw LINK', async ({ run }) => JSON.parse(await run('links --data STORE --json')).links.length === 0),
];

const ONE_MESH: readonly CommandLine[] = [
  command('info FILES --json', ({ json }) => json<{ mesh: { watertight: boolean } }>().mesh.watertight),
  command('health FILES --json', ({ json }) => json<{ volume: number }>().volume > 0),
  command('compare FILES FILES --align --json', ({ json }) => json<{ within: number }>().within > 0.99),
  convert('glb'),
  convert('3mf'),
  command(
    'remesh FILES -o solid.stl',
    async ({ run }) => JSON.parse(await run('info solid.stl --json')).mesh.watertight,
  ),
  command('spectrum FILES -o field.csv --json', ({ json }) => json<{ power: number[] }>().power[0] > 0),
];

export const COMMAND_JOBS: readonly Sequence<CommandLine>[] = [
  {
    topic: 'queue',
    inputs: ['nothing'],
    needs: 'TESSERA_QUEUE',
    lines: [
      command('worker --server URL', ({ stdout }) => stdout.startsWith('Taking jobs'), { endsAtFirstLine: true }),
    ],
  },
  {
    topic: 'command',
    inputs: ['nothing'],
    lines: [
      command('--version', ({ stdout }) => /^\d+\./.test(stdout), { name: 'start' }),
      command('--help', ({ stdout }) => stdout.includes('Usage'), { name: 'help' }),
      command('serve --port 0', ({ stdout }) => stdout.startsWith('http://'), { endsAtFirstLine: true }),
      command('bench --only sort/65536 --json', ({ json }) => json<{ results: unknown[] }>().results.length === 1),
    ],
  },
  {
    topic: 'command',
    inputs: ['bathtub', 'bunny'],
    lines: [
      command(
        'repair FILES -o repaired.stl',
        async ({ run }) => JSON.parse(await run('info repaired.stl --json')).mesh.watertight,
      ),
    ],
  },
  { topic: 'command', inputs: ['fandisk', 'nefertiti'], lines: [...ONE_MESH, ...ANY_SCENE] },
  {
    topic: 'command',
    inputs: ['skull', 'garden'],
    lines: [...['sog', 'spz'].map((extension) => convert(extension, splatTransform(extension))), ...ANY_SCENE],
  },
  {
    topic: 'command',
    inputs: ['playbot-8k', 'playbot'],
    lines: [
      command('shrink FILES --keep 0.25 -o out.ply --json', ({ json }) => json<{ psnr: number }>().psnr > 20),
      command(
        'publish FILES -o site',
        async ({ run }) => JSON.parse(await run('spectrum site/poster.jpg -o poster.csv --json')).power[0] > 0,
      ),
      command('fft array.npy -o bins.npy', async ({ array }) => {
        const sum = (await array('array.npy')).reduce((total, value) => total + value);
        return Math.abs((await array('bins.npy'))[0] / sum - 1) < 1e-3;
      }),
    ],
  },
  {
    topic: 'command',
    inputs: ['plush-draft'],
    lines: [
      command(
        'fit FILES --steps 300 --max-side 200 -o out.ply --json',
        ({ json }) => json<{ psnr: number }>().psnr > 15,
      ),
    ],
  },
  {
    topic: 'command',
    inputs: ['plush'],
    lines: [command('fit FILES --holdout 8 -o out.ply --json', ({ json }) => json<{ psnr: number }>().psnr > 27)],
  },
  {
    topic: 'command',
    inputs: ['plush-16', 'plush-photos'],
    lines: [command('poses FILES -o posed --json', ({ json }) => json<{ posed: number }>().posed > 8)],
  },
];
