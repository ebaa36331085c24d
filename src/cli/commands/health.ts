import { formatCount } from '../../formats/limits.ts';
import { FAULT_KINDS, FAULT_NAMES } from '../../geometry/meshes/faults.ts';
import { VERDICT_NAMES, type HealthReport } from '../../ops/health/report.ts';
import { parseNumber } from '../arguments.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { findInputs, onlyAsset } from '../inputs.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { formatMeasure, print, printJson, progress, table } from '../terminal.ts';

function rowsOf(report: HealthReport): string[][] {
  const { verdict, triangles, parts, area, volume, thickness, thinnestWall } = report;
  const measures = { Area: area, Volume: volume, 'Thin below': thickness, 'Thinnest wall': thinnestWall };
  return [
    ['Verdict', VERDICT_NAMES[verdict]],
    ['Triangles', formatCount(triangles)],
    ['Parts', formatCount(parts)],
    ...FAULT_KINDS.map((kind) => [FAULT_NAMES[kind], formatCount(report[kind])]),
    ...Object.entries(measures).flatMap(([name, value]) => (value === undefined ? [] : [[name, formatMeasure(value)]])),
  ];
}

export const command = defineCommand({
  summary: 'Check a mesh for holes, flipped and crossing faces, and thin walls.',
  usage: 'FILE',
  example: 'tessera health bust.obj --thickness 0.8 --json',
  files: 'one',
  options: {
    thickness: { value: 'LENGTH', help: "Walls below it are thin, in the file's units (default: 1/200 of its size)" },
    time: TIME_OPTION,
    json: { help: 'Print {verdict, holes, nonManifoldEdges, intersectingFaces, parts, volume} and the other figures' },
  },

  async run(args) {
    const thickness = args.parsed('thickness', 'above 0', (text) =>
      parseNumber(text, { min: Number.MIN_VALUE, max: 1e20 }),
    );
    const seconds = readTime(args);
    const inputs = await findInputs(args.files);
    const { name } = onlyAsset(inputs[0]);
    const report = await withSession(args.files, async ({ page }) => {
      const [id] = await openInPage(page, inputs);
      progress(`Checking ${name}`);
      return page
        .evaluate(
          ({ id, options, seconds }) => {
            window.tessera.setTime(seconds);
            return window.tessera.health(id, options);
          },
          { id, options: { thickness }, seconds },
        )
        .finally(() => progress(''));
    });
    if (!args.has('json')) return print(table(rowsOf(report)));
    printJson({ ...report, volume: report.volume ?? null, thinnestWall: report.thinnestWall ?? null });
  },
});
