import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { note, print, printJson, table } from '../terminal.ts';

export const command = defineCommand({
  summary: 'Time the GPU engines. Workloads on real scenes need TESSERA_CORPUS.',
  usage: '',
  example: 'tessera bench --only sort --json',
  files: 'none',
  options: {
    only: { value: 'PREFIX', help: 'Run only the workloads whose names start with this' },
    json: { help: 'Print {adapter, results: [{name, ms}]}' },
  },

  async run(args) {
    const only = args.text('only');
    const corpus = process.env.TESSERA_CORPUS;
    if (corpus) await concerning(`${corpus} (TESSERA_CORPUS)`, () => stat(corpus));

    const report = await withSession([], async (session) => {
      const corpusUrl = corpus ? session.mount(resolve(corpus)) : undefined;
      await session.page.exposeFunction('benchProgress', (name: string) => note(`Timing ${name}`));
      return session.page.evaluate(
        (options) => {
          const { benchProgress } = window as unknown as { benchProgress: (name: string) => void };
          return window.tesseraBench({ ...options, onProgress: benchProgress });
        },
        { only, corpusUrl, portable: session.portable },
      );
    });

    if (report.results.length === 0) {
      throw new Error(`no workload's name starts with "${only ?? ''}"${corpus ? '' : '; some need TESSERA_CORPUS'}`);
    }
    if (args.has('json')) return printJson(report);
    const times = report.results.map(({ ms }) => `${ms.toFixed(3)} ms`);
    const width = Math.max(...times.map((time) => time.length));
    print(report.adapter);
    const peers = report.results.map(({ peer }) =>
      peer ? [`${peer.name}: ${'ms' in peer ? `${peer.ms.toFixed(3)} ms` : `failed, ${peer.failure}`}`] : [],
    );
    print(table(report.results.map(({ name }, index) => [name, times[index].padStart(width), ...peers[index]])));
  },
});
