import { stillAt } from '../../geometry/animation/posed-model.ts';
import { appearanceFor, type Appearance } from '../../geometry/looks/appearance.ts';
import { inUnitOf, unitRatio } from '../../geometry/maths/units.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import type { Model } from '../../geometry/models/model.ts';
import { MESH_FORMATS, type MeshFormat } from '../../ops/export-formats.ts';
import { QUAD_FORMATS } from '../../ops/export-mesh.ts';
import { describeModel, type ModelInfo } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { exportFromPage } from '../browser/export-from-page.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { concerning, UsageError } from '../errors.ts';
import { onlyAsset, readModel, type Input } from '../inputs.ts';
import { NAME_OPTION, readName } from '../model-output.ts';
import { readRemeshSettings, REMESH_OPTIONS, UP_AXES } from '../options/remesh.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { progress, warn } from '../terminal.ts';
import { defineStep } from './step.ts';

export const remeshFormats = (quads?: boolean): readonly MeshFormat[] => (quads ? QUAD_FORMATS : MESH_FORMATS);

interface Source {
  readonly name: string;
  readonly models: readonly Model[];
  /** All of them, in the unit of the first. */
  readonly model: Model;
  readonly before: ModelInfo;
}

export async function readSource(inputs: readonly Input[], time: number | undefined): Promise<Source> {
  const models: Model[] = [];
  for (const input of inputs) {
    const read = await readModel(input, onlyAsset(input));
    models.push(time === undefined ? read : stillAt(read, { clip: 0, seconds: time }));
  }
  const name = inputs.map((input) => input.name).join(', ');
  const model = joinModels(models.map((each) => inUnitOf(each, models[0])));
  const before = await concerning(name, () => describeModel(model));
  if (before.triangles + before.splats + before.points === 0)
    throw new Error(`${name}: it has no triangles, splats or points to remesh`);
  return { name, models, model, before };
}

function checkAppearance(format: MeshFormat, asked?: Appearance): void {
  if (asked === 'texture' && format !== 'glb') throw new UsageError('--appearance texture needs a .glb');
  if (asked && asked !== 'none' && format === 'stl')
    throw new UsageError('--appearance vertex needs a format with colours, and .stl has none');
}

/** Bakes no more than the format can hold. */
function appearanceIn(format: MeshFormat, model: Model, asked?: Appearance): Appearance | undefined {
  if (format === 'stl') return 'none';
  return format !== 'glb' && appearanceFor(model, asked) === 'texture' ? 'vertex' : asked;
}

/** From the very bytes that will be written, since a format's rounding could merge vertices. */
async function describeOutput(name: string, blob: Blob): Promise<ModelInfo> {
  const info = describeModel(await openAsset({ name, entry: name, files: [{ path: name, blob }] }));
  if (info.mesh?.watertight) return info;
  throw new Error(`${name}: this format cannot hold the result so far from the origin; write .obj, .ply or .glb`);
}

/** Rebuilds its inputs as one solid. */
export const step = defineStep({
  name: 'remesh',
  options: { name: NAME_OPTION, ...REMESH_OPTIONS, time: TIME_OPTION },

  read(args) {
    const settings = readRemeshSettings(args);
    const { name: output, format } = readName(args, remeshFormats(settings.quads));
    checkAppearance(format, settings.appearance);
    return { settings, output, format, time: readTime(args), up: args.choice('up', UP_AXES) };
  },

  async run({ settings, output, format, time, up }, { inputs, put, withSession }) {
    const { name, models, model, before } = await readSource(inputs, time);
    const appearance = appearanceIn(format, model, settings.appearance);
    const { report, bytes } = await withSession(
      inputs.map((input) => input.name),
      async (session) => {
        const ids = await openInPage(session.page, inputs);
        progress(`Remeshing ${name}`);
        const report = await session.page
          .evaluate(
            ({ ids, settings, up, ratios, time }) => {
              window.tessera.setLoop(false);
              window.tessera.setTime(time);
              if (up) window.tessera.setUpAxis(ids[0], up);
              // All stand as the first does, so that the files' coordinates are one space, in its unit.
              const {
                position,
                rotation,
                scale: [x, y, z],
              } = window.tessera.nodes().find(({ id }) => id === ids[0])!;
              for (const [index, ratio] of ratios.entries())
                window.tessera.transform(ids[index], { position, rotation, scale: [ratio * x, ratio * y, ratio * z] });
              return window.tessera.remesh(ids, settings);
            },
            {
              ids,
              settings: { ...settings, appearance },
              up,
              time,
              ratios: models.map((each) => unitRatio(each, models[0])),
            },
          )
          .finally(() => progress(''));
        return { report, bytes: await exportFromPage(session, report.node, format) };
      },
      { leavesPage: true },
    );

    const content = new Blob([bytes]);
    const after = await describeOutput(output, content);
    await put(output, content);
    warn(name, ...report.warnings);
    const { maxError, meanError, seconds, voxelSize, pieces, thickened, millilitres } = report;
    return { before, after, maxError, meanError, seconds, voxelSize, pieces, thickened, millilitres };
  },
});
