import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { readNpy, writeNpy } from '../src/formats/npy/npy.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

const npyBytes = async (array) => new Uint8Array(await writeNpy(array).arrayBuffer());

test('takes integers to a half spectrum in double, and that back to an odd length', async ({ cli }) => {
  const read = async (path) => readNpy({ path, blob: new Blob([await readFile(cli.path(path))]) });
  const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
  await cli.write({ 'image.npy': await npyBytes({ data: Int16Array.of(1, 0, 2, 0, 4, 7), shape: [3, 2] }) });

  await runSample(cli, 'docs/reference/fft.md#the-command', [['1081', '3']]);
  const half = await read('half.npy');
  expect(half).toMatchObject({ shape: [2, 2], complex: true, data: expect.any(Float64Array) });
  expect([...half.data]).toEqual(near([7, 0, 7, 0, -2, Math.sqrt(3), -3.5, 3.5 * Math.sqrt(3)], 12));

  const back = await read('back.npy');
  expect(back).toMatchObject({ shape: [3, 2], complex: false, data: expect.any(Float32Array) });
  expect([...back.data]).toEqual(near([1, 0, 2, 0, 4, 7], 5));
});

test('refuses what NumPy refuses, before it starts a browser', async ({ cli }) => {
  await cli.write({
    'in.npy': await npyBytes({ data: new Float32Array(4), shape: [2], complex: true }),
    'text.npy': 'one, two, three',
  });
  await cli.fails('fft in.npy --axes 1 -o out.npy', 1, 'in.npy: its shape is (2), which has no axis 1');
  await cli.fails('fft text.npy -o out.npy', 1, 'text.npy: it is not a NumPy');
  await cli.fails('fft in.npy --length 4 -o out.npy', 2, '--length needs --real and --inverse');
  await cli.fails('fft in.npy --axes x -o out.npy', 2, '--axes must be');
});
