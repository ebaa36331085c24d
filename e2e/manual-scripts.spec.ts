import { sampleFile } from './manual/files.ts';
import { blocksIn, changed, onSoftware, type Changes } from './manual/pages.ts';
import { expect, test } from './page/fixtures.ts';
import { builtApp, staticHost } from './static-host.ts';

const REMOTE_FILE = /https:\/\/example\.com\/([\w./-]+)/g;

const ALWAYS: Changes = [
  [REMOTE_FILE, '$1'],
  // Into the middle of the tests' small canvas.
  [/pick\((\d+), (\d+)\)/g, 'pick(canvas.width / 2 + $1 / 20, canvas.height / 2 + $2 / 20)'],
];

const SMALLER = onSoftware([
  [/resolution: \d+/g, 'resolution: 16'],
  [/(remesh|agreement)\((\w+)\)/g, '$1($2, { resolution: 16 })'],
  [/wavelength: [\d.]+/g, 'wavelength: 0.8, resolution: 16'],
  [/(width|height): \d+/g, '$1: 32'],
  [/seconds: \d+,/g, 'seconds: 0.1, width: 32, height: 32,'],
  [/samples: \d+/g, 'samples: 1'],
]);

/** The names that a sample declares, each of which must get a value. */
const declaredIn = (code: string): string[] =>
  [...code.matchAll(/^const (.*?) =/gm)].flatMap(([, pattern]) => pattern.match(/\w+/g));

// One page runs them all. It comes from a static host, so that all these features are known to work there.
test('the manual’s scripts run, under a path and the strict policy', async ({ visit }) => {
  const samples = blocksIn('js');
  const named = samples.flatMap(({ code }) => [...code.matchAll(REMOTE_FILE)].map(([, name]) => name));
  const files = builtApp();
  for (const name of ['model.glb', 'splats.ply', ...named]) files[name] = await sampleFile(name);
  const host = await staticHost(files);
  const { page } = await visit({ url: host.url });

  for (const { address, code } of samples) {
    await test.step(address, async () => {
      const subject = code.includes('tessera.open(') ? [] : [/Splats\(/.test(code) ? 'splats.ply' : 'model.glb'];
      const unset = await page.evaluate(`(async () => {
        await tessera.newScene();
        const [id] = await tessera.open(${JSON.stringify(subject)});
        const canvas = document.querySelector('canvas[aria-label=Viewport]');
        if (id) tessera.select([id]);
        await tessera.idle();
        ${changed(code, [...ALWAYS, ...SMALLER])}
        await tessera.idle();
        return Object.entries({ ${declaredIn(code).join()} }).filter(([, value]) => value === undefined).map(([name]) => name);
      })()`);
      expect(unset).toEqual([]);
      expect(await page.getByRole('alert').allTextContents()).toEqual([]);
    });
  }
  await host.expectNoViolations(page);
  await host.close();
});
