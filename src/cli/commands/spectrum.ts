import { DEFAULT_FIELD_RESOLUTION } from '../../geometry/meshes/dense-grid.ts';
import { REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';
import type { FieldExportOptions } from '../../workbench/spectrum/field-view.ts';
import { SPECTRUM_COLOR_MAPS, SPECTRUM_VIEWS, SPECTRUM_WINDOWS } from '../../geometry/pictures/spectrum-settings.ts';
import type { SpectrumExportOptions, SpectrumFormat, SpectrumReport } from '../../workbench/spectrum/measure.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession, type Session } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { findInputs, onlyAsset } from '../inputs.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';
import { printJson } from '../terminal.ts';
import { readView, VIEW_OPTIONS } from '../options/view.ts';

interface Result {
  readonly content: Uint8Array;
  /** What `--json` prints. */
  readonly report?: object;
}

export const command = defineCommand({
  summary: "Write the spectrum of a picture, a texture, a mesh's distance field or a scene's rendered view.",
  usage: 'FILE -o OUT.png|OUT.csv',
  example: 'tessera spectrum brick.jpg -o brick.csv --json',
  files: 'one',
  options: {
    output: { short: 'o', value: 'OUT', help: 'The spectrum as .png, its radial power as .csv, or its bins as .npy' },
    texture: { value: 'N', help: "Analyse the model's texture N, counted from 0, and not its shape" },
    resolution: {
      value: 'N',
      help: `Voxels along a mesh's longest side (default ${DEFAULT_FIELD_RESOLUTION}). For its view, give --size`,
    },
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
    const resolution = args.integer('resolution', REMESH_RANGES.resolution);
    const wantsPicture = index !== undefined || viewOption !== undefined;
    if (wantsPicture && resolution !== undefined)
      throw new UsageError("--resolution is for a mesh's distance field only");
    if ((index ?? resolution) !== undefined) onlyAsset(input);

    const { content, report } = await withSession(args.files, async (session) => {
      const [node] = await openInPage(session.page, [input]);
      const isMesh = await session.page.evaluate(() => window.tessera.nodes().every(({ info }) => info?.triangles));
      if (resolution !== undefined || (isMesh && !wantsPicture && input.assets.length === 1)) {
        if (look.window) throw new UsageError("--window is not for a mesh's distance field, which needs none");
        return fieldSpectrum(session, format, { ...look, node, resolution }, args.has('json'));
      }
      const source = index === undefined ? { render } : { texture: { node, index } };
      return pictureSpectrum(session, format, { ...look, ...source }, args.has('json'));
    });
    await writeOutputs([{ path, content }]);
    if (report) printJson(report);
  },
});

async function fieldSpectrum(
  session: Session,
  format: SpectrumFormat,
  options: FieldExportOptions & { node: string; resolution: number | undefined },
  json: boolean,
): Promise<Result> {
  const inbox = session.inbox();
  const report = await session.page.evaluate(
    async ({ format, options, url }) => {
      const field = await window.tessera.distanceField(options.node, options);
      await fetch(url, { method: 'PUT', body: await window.tessera.exportFieldSpectrum(field, format, options) });
      const { size, origin, voxelSize, frequencies, power } = field;
      return { size, origin, voxelSize, frequencies, power };
    },
    { format, options, url: inbox.url },
  );
  return { content: inbox.bytes(), report: json ? report : undefined };
}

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
