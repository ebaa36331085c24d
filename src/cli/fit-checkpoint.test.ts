import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import { CheckpointFiles, fitFingerprint } from './fit-checkpoint.ts';

const FINGERPRINT = '0123456789abcdef';

test('a checkpoint of version 1 is found by its own fit only, and a cut or newer one is not used', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tessera-fit-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const files = (output: string, fingerprint = FINGERPRINT) =>
    new CheckpointFiles(join(folder, output), Promise.resolve(fingerprint));
  const [path, bytes] = [
    join(folder, `.out.ply.${FINGERPRINT}.checkpoint`),
    await readFile(new URL('fixtures/fit-v1.checkpoint', import.meta.url)),
  ];
  await writeFile(path, bytes);
  expect(await files('out.ply').find()).toMatchObject({
    state: { name: 'toy' },
    splatsAt: bytes.indexOf('\nply\n') + 1,
  });
  expect(await files('out.ply', 'f'.repeat(16)).find()).toBe('of another fit');
  expect(await files('out').find()).toBe('none');

  await writeFile(path, bytes.subarray(0, -1));
  expect(await files('out.ply').find()).toBe('damaged');
  await writeFile(path, '{"version":2}\n');
  await expect(files('out.ply').find()).rejects.toThrow('newer Tessera');
  await writeFile(`${path}.part`, '');
  await files('out.ply').removeAll();
  expect(await readdir(folder)).toEqual([]);
});

test('the fingerprint follows a photo’s bytes, its pose and the settings', async () => {
  const fingerprint = (photo = {}, settings = {}) => {
    const photos = Array.from({ length: 20 }, () => ({
      name: 'a',
      lens: {},
      worldFromView: IDENTITY,
      blob: new Blob(['red']),
      ...photo,
    }));
    const points = { positions: new Float64Array(3), colors: new Float32Array(3) };
    return fitFingerprint({ photos, points }, settings);
  };
  const changed = [
    fingerprint({ blob: new Blob(['tan']) }),
    fingerprint({ worldFromView: IDENTITY.with(12, 1) }),
    fingerprint({}, { budget: 100 }),
  ];
  expect(new Set(await Promise.all([fingerprint(), fingerprint(), ...changed])).size).toBe(4);
});
