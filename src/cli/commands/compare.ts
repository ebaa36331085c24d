import { deviationFacts, formatPercent } from '../../geometry/compare/deviation-facts.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { scaling } from '../../geometry/maths/units.ts';
import type { DeviationFormat } from '../../workbench/compare/export-deviation.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession, type Session } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { findInputs, onlyAsset } from '../inputs.ts';
import { checkOutput, writeOutputs, type Output } from '../outputs.ts';
import { print, printJson, progress, table, warn } from '../terminal.ts';

/** With less than this on the reference, two things were more likely not alike than aligned. */
const DOUBTFUL_OVERLAP = 0.2;
const LENGTH = { min: 1e-30, max: 1e30 };

async function exportFromPage(session: Session, path: string, format: DeviationFormat): Promise<Output> {
  const inbox = session.inbox();
  await session.page.evaluate(
    async ({ format, url }) => {
      await fetch(url, { method: 'PUT', body: await window.tessera.exportDeviation(format) });
    },
    { format, url: inbox.url },
  );
  return { path, content: inbox.bytes() };
}

/** If both files declare their units, brings the first to that of the second. Returns the factor. */
const matchUnits = ({ page }: Session): Promise<number> =>
  page.evaluate(() => {
    const [own, reference] = window.tessera.nodes();
    const factor = (own.info?.millimetresPerUnit ?? NaN) / (reference.info?.millimetresPerUnit ?? NaN) || 1;
    if (factor !== 1) window.tessera.move([own.id], { factor, pivot: [0, 0, 0] });
    return factor;
  });

export const command = defineCommand({
  summary: 'Measure the distances from a mesh, a point cloud or splats to a reference.',
  usage: 'FILE REFERENCE',
  example: 'tessera compare scan.e57 part.step --align --tolerance 0.2 --report part.html',
  files: 'several',
  options: {
    align: { help: 'First move FILE rigidly onto REFERENCE, from any start' },
    scale: { help: 'With --align, find an even scale too' },
    tolerance: { value: 'LENGTH', help: "The deviation that is accepted, to either side, in the reference's unit" },
    'max-distance': { value: 'LENGTH', help: 'Leave out what is farther than this from the reference' },
    csv: { value: 'OUT.csv', help: 'Write x, y, z and the signed deviation of every vertex or point' },
    report: { value: 'OUT.html', help: 'Write a report of one page, with a colour map and a histogram' },
    json: { help: 'Print {mean, rms, max} and the other figures; with --align, also {matrix, overlap}' },
  },

  async run(args) {
    if (args.files.length !== 2) throw new UsageError('compare takes two files: FILE and REFERENCE');
    if (args.has('scale') && !args.has('align')) throw new UsageError('--scale needs --align');
    const limits = { tolerance: args.number('tolerance', LENGTH), maxDistance: args.number('max-distance', LENGTH) };
    const wanted = (
      [
        ['csv', 'csv'],
        ['report', 'html'],
      ] as const
    ).flatMap(([option, format]) => {
      const path = args.text(option);
      return path === undefined ? [] : { path, format };
    });
    for (const { path, format } of wanted) await checkOutput(path, [format]);
    const inputs = [...(await findInputs([args.files[0]])), ...(await findInputs([args.files[1]]))];
    inputs.forEach(onlyAsset);

    const { figures, placing, outputs } = await withSession([args.files[0]], async (session) => {
      const [id, reference] = await openInPage(session.page, inputs);
      const factor = await matchUnits(session);
      const task = { id, reference, limits, scale: args.has('scale') };
      progress(args.has('align') ? 'Aligning' : '');
      const aligned = args.has('align')
        ? await session.page.evaluate(
            ({ id, reference, scale }) => window.tessera.align(id, reference, { scale }),
            task,
          )
        : undefined;
      progress('Measuring');
      const figures = await session.page.evaluate(
        ({ id, reference, limits }) => window.tessera.deviation(id, reference, limits),
        task,
      );
      const outputs: Output[] = [];
      for (const { path, format } of wanted) outputs.push(await exportFromPage(session, path, format));
      progress('');
      const placing = aligned && {
        matrix: mat4.multiply(aligned.matrix, scaling(factor)),
        overlap: aligned.overlap ?? 0,
      };
      return { figures, placing, outputs };
    });
    await writeOutputs(outputs);
    if (placing && placing.overlap < DOUBTFUL_OVERLAP)
      warn(
        inputs[0].name,
        `Only ${formatPercent(placing.overlap)} of it lies on the reference, so the alignment may be wrong.`,
      );
    if (args.has('json')) return printJson({ ...figures, ...placing });
    const matrixRows = [0, 1, 2, 3].map((row) =>
      [0, 4, 8, 12].map((at) => Number(placing?.matrix[at + row].toPrecision(12))).join(' '),
    );
    const aligned = placing
      ? [['Overlap', formatPercent(placing.overlap)], ...matrixRows.map((row, i) => [i ? '' : 'Matrix', row])]
      : [];
    print(table([...deviationFacts(figures), ...aligned]));
  },
});
