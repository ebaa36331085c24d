import { formatCount } from '../../formats/limits.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import type { Model } from '../../geometry/models/model.ts';
import { inUnitOf } from '../../geometry/maths/units.ts';
import { describeModel, type ModelInfo } from '../../ops/info.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { findInputs, readModel } from '../inputs.ts';
import { formatMeasure, print, printJson, table, warn } from '../terminal.ts';

export const command = defineCommand({
  summary: 'Count what a file or folder holds, and check its mesh.',
  usage: 'FILE',
  example: 'tessera info bust.obj --json',
  files: 'one',
  options: {
    json: { help: 'Print {splats, shDegree, triangles, points, curves, bounds, warnings, mesh, tree}' },
  },

  async run(args) {
    const [input] = await findInputs(args.files);
    const models: Model[] = [];
    for (const asset of input.assets) models.push(await readModel(input, asset));
    const info = await concerning(input.name, () =>
      describeModel(joinModels(models.map((model) => inUnitOf(model, models[0])))),
    );
    warn(input.name, ...info.warnings);
    if (args.has('json')) printJson(info);
    else print(table(rowsOf(info)));
  },
});

function rowsOf({ splats, shDegree, triangles, points, curves, bounds, mesh }: ModelInfo): string[][] {
  const rows = Object.entries({ Splats: splats, Triangles: triangles, Points: points, Curves: curves })
    .filter(([, value]) => value > 0)
    .map(([name, value]) => [name, formatCount(value)]);
  if (splats > 0) rows.push(['SH degree', String(shDegree)]);
  rows.push(['Bounds', `${bounds.min.map(formatMeasure).join(', ')} to ${bounds.max.map(formatMeasure).join(', ')}`]);
  if (!mesh) return rows;
  return [
    ...rows,
    ['Watertight', mesh.watertight ? 'yes' : 'no'],
    ['Boundary edges', formatCount(mesh.boundaryEdges)],
    ['Non-manifold edges', formatCount(mesh.nonManifoldEdges)],
    ['Components', formatCount(mesh.components)],
    ['Area', formatMeasure(mesh.area)],
    ['Volume', formatMeasure(mesh.volume)],
  ];
}
