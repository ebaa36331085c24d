import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { openInPage } from '../browser/open-in-page.ts';
import { watchMemory } from '../browser/page-memory.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { findInputs } from '../inputs.ts';
import { note, print, printJson, table } from '../terminal.ts';

export const command = defineCommand({
  summary: 'Time the GPU engines, and a frame of any files given. Workloads on real scenes need TESSERA_CORPUS.',
  usage: '[FILE...]',
  example: 'tessera bench --only sort --json',
  files: 'any',
  options: {
    only: { value: 'PREFIX', help: 'Run only the workloads whose names start with this; commas separate several' },
    json: { help: 'Print {adapter, results: [{name, ms}]}' },
  },

  async run(args) {
    const only = args.text('only');
    const corpus = process.env.TESSERA_CORPUS;
    if (corpus) await concerning(`${corpus} (TESSERA_CORPUS)`, () => stat(corpus));

    const inputs = args.files.length > 0 ? await findInputs(args.files, { project: true }) : [];
    const report = await withSession(args.files, async (session) => {
      await openInPage(session.page, inputs);
      const corpusUrl = corpus ? session.mount(resolve(corpus)) : undefined;
      const memory = await watchMemory(session.page);
      // Of each workload's first run alone: the later ones start on its garbage.
      const growths = new Map<string | undefined, number | undefined>();
      let running: string | undefined;
      const takeGrowth = (): void => {
        const growth = memory.takeGrowth();
        if (!growths.has(running)) growths.set(running, growth);
      };
      await session.page.exposeFunction('benchProgress', (name: string, run: number, runs: number) => {
        takeGrowth();
        running = name;
        note(`Timing ${name}${runs > 1 ? `, run ${run} of ${runs}` : ''}`);
      });
      // A long run that fails late has then still shown its earlier times.
      await session.page.exposeFunction('benchResult', ({ ms, check }: { ms: number; check: string }) =>
        note(`  ${ms.toFixed(3)} ms; checked: ${check}`),
      );
      const { adapter, results } = await session.page.evaluate(
        (options) => {
          const { benchProgress, benchResult } = window as unknown as Record<string, (...news: unknown[]) => void>;
          return window.tesseraBench({ ...options, onProgress: benchProgress, onResult: benchResult });
        },
        { only, corpusUrl, portable: session.portable },
      );
      takeGrowth();
      memory.stop();
      return { adapter, results: results.map((result) => ({ ...result, pageBytes: growths.get(result.name) })) };
    });

    if (report.results.length === 0) {
      throw new Error(`no workload's name starts with "${only ?? ''}"${corpus ? '' : '; some need TESSERA_CORPUS'}`);
    }
    if (args.has('json')) return printJson(report);
    const times = report.results.map(({ ms }) => `${ms.toFixed(3)} ms`);
    const width = Math.max(...times.map((time) => time.length));
    print(report.adapter);
    const peers = report.results.map(({ peer, firstMs, longestTaskMs, pageBytes }) => {
      if (peer && 'failure' in peer) return [`${peer.name}: failed, ${peer.failure}`];
      const gpuMs = peer?.passes?.reduce((sum, { ms }) => sum + ms, 0);
      const onGpu = gpuMs ? `, of which ${gpuMs.toFixed(3)} ms on the GPU` : '';
      if (peer) return [`${peer.name}: ${peer.ms.toFixed(3)} ms${onGpu}`];
      if (firstMs === undefined) return [];
      const first = `first run ${firstMs.toFixed(0)} ms`;
      if (longestTaskMs === undefined) return [first];
      const grown = pageBytes === undefined ? '' : `; the page grew by ${Math.round(pageBytes / 1e6)} MB`;
      return [`longest task ${longestTaskMs.toFixed(0)} ms${grown}; ${first}`];
    });
    print(table(report.results.map(({ name }, index) => [name, times[index].padStart(width), ...peers[index]])));
  },
});
