import { readdirSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './cli/fixtures.ts';

const COMMANDS = readdirSync(new URL('../src/cli/commands', import.meta.url))
  .filter((name) => !name.endsWith('.test.ts'))
  .map((name) => name.replace('.ts', ''));

test('every command is listed, and has help with an example', async ({ cli }) => {
  const overview = await cli.succeeds('--help');
  for (const name of COMMANDS) {
    expect(overview.stdout).toContain(`\n  ${name} `);
    expect((await cli.succeeds(`${name} --help`)).stdout).toContain(`Example:\n  tessera ${name} `);
  }
  expect((await cli.succeeds('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

const WRONG_USAGE = {
  '': 'name a command',
  constructor: 'unknown command "constructor"',
  info: 'needs a FILE',
  'info a b': 'takes one FILE',
  'info a --jsn': 'unknown option --jsn',
  'info a --json=no': '--json takes no value',
  'render a': '--output is required',
  'render a -o': '-o needs a value',
  'render a -o --view 1': '-o needs a value',
  'render a -o a.jpg': 'must end in .png',
  'render a -o a.png --tile-counts a.png': 'must end in .npy',
  'render a -o a.png --view 1': '--view needs --camera',
  'render a -o a.png --camera c --view -1': '--view must be a whole number',
  'render a -o a.png --camera c --view 1.5': '--view must be a whole number',
  'render a -o a.png --size 640': '--size must be WxH',
  'render a -o a.png --size 0x10': '--size must be WxH',
  'render a -o a.png --size 99999x10': '--size must be WxH',
  'render a -o a.png --background 255,0,0': '--background must be R,G,B',
  'render a -o a.png --background 1,,1': '--background must be R,G,B',
  'render a -o a.png --background 1,1,1,1': '--background must be R,G,B',
  'render a -o a.png --mode fast': '--mode must be raster or trace',
  'render a -o a.png --mode trace --samples 0': '--samples must be a whole number from 1',
  'render a -o a.png --samples 4': '--samples needs --mode trace',
  'render a -o a.png --time soon': '--time must be a number from 0',
  'render a -o a.png --part 0/2': '--part must be I/N',
  'render a -o a.png --part 3/2': '--part must be I/N',
  'render a -o a.png --costs a.npy': '--costs needs --part',
  'merge a.png': '--output is required',
  'serve here': 'unexpected argument',
  'serve --port 65536': '--port must be',
  'serve --port 0 --host 0.0.0.0': 'needs --token',
  'serve --port 0 --token=': 'not empty',
  'serve --port 0 --cert a.pem': 'go together',
  'serve --port 0 --public-url example.com': '--public-url must be',
  'share a': '--server is required',
  'share a --server ftp://localhost': '--server must be',
};

test('wrong usage exits with 2 and one line', async ({ cli }) => {
  for (const [args, message] of Object.entries(WRONG_USAGE)) {
    await test.step(`tessera ${args}`, () => cli.fails(args, 2, message));
  }
  await cli.fails('bench', 2, 'TESSERA_GPU must be', { TESSERA_GPU: 'fast' });
  await cli.fails('bench', 2, 'TESSERA_LIMITS must be', { TESSERA_LIMITS: 'defaults' });
});
