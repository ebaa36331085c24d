import { SPECTRUM_COLOR_MAPS, SPECTRUM_VIEWS, SPECTRUM_WINDOWS } from '../../geometry/spectrum-settings.ts';
import type { SpectrumExportOptions, SpectrumFormat, SpectrumReport } from '../../workbench/spectrum-measure.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession, type Session } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { findInputs } from '../inputs.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';
import { printJson } from '../terminal.ts';
import { readView, VIEW_OPTIONS } from '../view-options.ts';

interface Result {
  readonly content: Uint8Array;
  /** What `--json` prints. */
  readonly report?: object;
}

export const command = defineCommand({
  summary: "Write the spectrum of a picture, a texture or a scene's rendered view.",
  usage: 'FILE -o OUT.png|OUT.csv',
  example: 'tessera spectrum brick.jpg -o brick.csv --json',
  files: 'one',
  options: {
    output: { short: 'o', value: 'OUT', help: 'The spectrum as .png, its radial power as .csv, or its bins as .npy' },
    texture: { value: 'N', help: "Analyse the model's texture N, counted from 0, and not its view" },
    window: { value: 'NAME', help: `${SPECTRUM_WINDOWS.join(', ')} (default hann)` },
    show: { value: 'PART', help: `In a PNG: ${SPECTRUM_VIEWS.join(', ')} (default modulus)` },
    colors: { value: 'MAP', help: `Of a PNG: ${SPECTRUM_COLOR_MAPS.join(', ')}` },
    ...VIEW_OPTIONS,
    json: { help: 'Print {width, height, window, peaks, frequencies, power}, and for a picture its true resolution' },
  },

  async run(args) {
    const look = {
      window: args.choice('window', SPECTRUM_WINDOWS),
      view: args.choice('show', SPECTRUM_VIEWS),
      colors: args.choice('colors', SPECTRUM_COLOR_MAPS),
    };
    const chosenTexture = args.integer('texture', { min: 0 });
    const path = args.required('output');
    const format = await checkOutput(path, ['png', 'csv', 'npy']);
    const render = await readView(args);
    const [input] = await findInputs(args.files, { pictures: true });
    const index = chosenTexture ?? (input.assets[0].isPicture ? 0 : undefined);
    const viewOption = (['camera', 'size', 'background'] as const).find((name) => args.has(name));
    if (index !== undefined && viewOption) throw new UsageError(`--${viewOption} is for a scene's view only`);
    if (index !== undefined && input.assets.length > 1) {
      throw new Error(`${input.name}: it holds ${input.assets.length} models; name one`);
    }

    const { content, report } = await withSession(args.files, async (session) => {
      const [node] = await openInPage(session.page, [input]);
      const source = index === undefined ? { render } : { texture: { node, index } };
      return pictureSpectrum(session, format, { ...look, ...source }, args.has('json'));
    });
    await writeOutputs([{ path, content }]);
    if (report) printJson(report);
  },
});

async function pictureSpectrum(
  session: Session,
  format: SpectrumFormat,
  options: SpectrumExportOptions,
  json: boolean,
): Promise<Result> {
  const inbox = session.inbox();
  const report: SpectrumReport | undefined = await session.page.evaluate(
    async ({ format, options, json, url }) => {
      await fetch(url, { method: 'PUT', body: await window.tessera.exportSpectrum(format, options) });
      return json ? window.tessera.spectrum(options) : undefined;
    },
    { format, options, json, url: inbox.url },
  );
  return { content: inbox.bytes(), report };
}
