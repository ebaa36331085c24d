import { basename } from 'node:path';
import { formatCount } from '../../formats/limits.ts';
import {
  DEFAULT_DRAIN,
  DEFAULT_REMESH_SETTINGS,
  REMESH_MODES,
  REMESH_RANGES,
  completeRemeshSettings,
  type RemeshSettings,
} from '../../geometry/remesh-settings.ts';
import { APPEARANCES, appearanceFor, type Appearance } from '../../geometry/appearance.ts';
import { joinModels } from '../../geometry/join-models.ts';
import { mergeTriangles } from '../../geometry/merge-triangles.ts';
import type { Model, UpAxis } from '../../geometry/model.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { MESH_FORMATS, type MeshFormat } from '../../ops/export-formats.ts';
import { QUAD_FORMATS } from '../../ops/export-mesh.ts';
import { describeModel, type ModelInfo } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { estimateRemesh, measureSurface } from '../../ops/remesh/estimate.ts';
import { STANDING_ROTATIONS } from '../../scene/placement.ts';
import { parseNumber, type Arguments } from '../arguments.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning, UsageError } from '../errors.ts';
import { findInputs, readModel } from '../inputs.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';
import { note, print, printJson, progress, table } from '../terminal.ts';

const DEFAULTS = DEFAULT_REMESH_SETTINGS;
const rangeOf = (name: keyof typeof REMESH_RANGES): string =>
  `${REMESH_RANGES[name].min} to ${REMESH_RANGES[name].max}`;

const UP_AXES = Object.keys(STANDING_ROTATIONS) as UpAxis[];

function parsePoints(text: string): Vec3[] | undefined {
  const points = text
    .split(';')
    .map((point) => point.split(',').map((part) => parseNumber(part, { min: -1e15, max: 1e15 })));
  return points.every((point) => point.length === 3 && !point.includes(undefined))
    ? (points as unknown as Vec3[])
    : undefined;
}

function settingsOf(args: Arguments): RemeshSettings {
  const given = {
    resolution: args.integer('resolution', REMESH_RANGES.resolution),
    mode: args.choice('mode', REMESH_MODES),
    thickness: args.number('thickness', REMESH_RANGES.thickness),
    faces: args.integer('faces', REMESH_RANGES.faces),
    quads: args.has('quads'),
    appearance: args.choice('appearance', APPEARANCES),
    gap: args.number('gap', REMESH_RANGES.gap),
    offset: args.number('offset', REMESH_RANGES.offset),
    hollow: args.number('hollow', { ...REMESH_RANGES.hollow, min: 0 }),
    drain: args.number('drain', { ...REMESH_RANGES.drain, min: 0 }),
    cut: args.number('cut', REMESH_RANGES.cut),
    minPart: args.number('min-part', REMESH_RANGES.minPart),
    drop: args.parsed('drop', 'points such as "1,2,3;4,5,6"', parsePoints),
  };
  try {
    return completeRemeshSettings(given);
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(`--${error.message}`) : error;
  }
}

/** Bakes no more than the format can hold. */
function appearanceIn(format: MeshFormat, model: Model, asked?: Appearance): Appearance | undefined {
  if (format === 'glb' || asked === 'none') return asked;
  if (asked === 'texture') throw new UsageError('--appearance texture needs a .glb');
  if (format !== 'stl') return appearanceFor(model, asked) === 'texture' ? 'vertex' : asked;
  if (asked) throw new UsageError('--appearance vertex needs a format with colours, and .stl has none');
  return 'none';
}

export const command = defineCommand({
  summary: 'Rebuild meshes, splats or points as one watertight, manifold mesh, in their own coordinates.',
  usage: 'FILE... -o OUT',
  example: 'tessera remesh scan.obj --resolution 512 --faces 200000 -o solid.stl',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT', help: 'The mesh to write: .stl, .3mf, .obj, .ply or .glb' },
    resolution: {
      value: 'N',
      help: `Voxels along the longest side, ${rangeOf('resolution')} (default ${DEFAULTS.resolution})`,
    },
    mode: { value: 'MODE', help: 'solid, the outer surface (the default); or shell, both sides of every surface' },
    thickness: {
      value: 'VOXELS',
      help: `Of a shell's wall or a solid's lone sheets, ${rangeOf('thickness')} (default ${DEFAULTS.thickness})`,
    },
    faces: { value: 'N', help: 'Simplify to at most this many triangles' },
    quads: { help: 'Write quads rather than triangles (.obj and .ply)' },
    appearance: {
      value: 'KIND',
      help: `What to keep of the source's look: ${APPEARANCES.join(', ')} (default auto); texture needs .glb`,
    },
    gap: { value: 'VOXELS', help: 'The widest hole or crack to close (default: chosen for each hole)' },
    offset: { value: 'VOXELS', help: `Move the surface outwards, ${rangeOf('offset')}` },
    hollow: { value: 'VOXELS', help: `Hollow the solid, leaving a wall of ${rangeOf('hollow')}` },
    drain: {
      value: 'VOXELS',
      help: `The width of its drain holes, ${rangeOf('drain')} (default ${DEFAULT_DRAIN}); 0 for none`,
    },
    cut: { value: 'SHARE', help: `Cut this share of the height off the bottom for a flat base, ${rangeOf('cut')}` },
    up: {
      value: 'AXIS',
      help: `Which way is up, for --cut and --drain: ${UP_AXES.join(', ')} (default: as the page stands it)`,
    },
    'min-part': {
      value: 'SHARE',
      help: 'Drop parts with less than this share of the largest volume; 1 keeps only that',
    },
    drop: { value: 'X,Y,Z', help: 'Drop the part nearest to this point; separate further points with ";"' },
    estimate: { help: 'Only print the voxel size, and about how many triangles and bytes of GPU memory' },
    json: { help: 'Print {before, after, maxError, meanError, seconds, voxelSize}' },
  },

  async run(args) {
    const settings = settingsOf(args);
    const up = args.choice('up', UP_AXES);
    const path = args.has('estimate') ? undefined : args.required('output');
    const format =
      path === undefined ? undefined : await checkOutput(path, settings.quads ? QUAD_FORMATS : MESH_FORMATS);
    const inputs = await findInputs(args.files);
    const models = [];
    for (const input of inputs) {
      if (input.assets.length > 1) throw new Error(`${input.name}: it holds ${input.assets.length} models; name one`);
      models.push(await readModel(input, input.assets[0]));
    }
    const name = inputs.map((input) => input.name).join(', ');
    const model = joinModels(models);
    const before = await concerning(name, () => describeModel(model));
    if (before.triangles + before.splats + before.points === 0)
      throw new Error(`${name}: it has no triangles, splats or points to remesh`);
    if (!path || !format) {
      if (before.triangles === 0) throw new Error(`${name}: it has no triangles to estimate from`);
      const estimate = estimateRemesh(measureSurface(mergeTriangles(model).mesh), settings);
      if (args.has('json')) return printJson(estimate);
      const { voxelSize, triangles, bytes } = estimate;
      return print(
        `A voxel is ${short(voxelSize)}; about ${count(triangles)} triangles and ${count(Math.ceil(bytes / 2 ** 20))} MB of GPU memory.`,
      );
    }

    const appearance = appearanceIn(format, model, settings.appearance);
    const { report, bytes } = await withSession(args.files, async (session) => {
      const ids = await openInPage(session.page, inputs);
      const inbox = session.inbox();
      progress(`Remeshing ${name}`);
      const report = await session.page
        .evaluate(
          async ({ ids, settings, up, format, url }) => {
            if (up) window.tessera.setUpAxis(ids[0], up);
            // All stand as the first does, so that the files' coordinates are one space.
            const { position, rotation, scale } = window.tessera.nodes().find(({ id }) => id === ids[0])!;
            for (const id of ids.slice(1)) window.tessera.transform(id, { position, rotation, scale });
            const report = await window.tessera.remesh(ids, settings);
            const body = await window.tessera.export(report.node, format, { keepCoordinates: true });
            await fetch(url, { method: 'PUT', body });
            return report;
          },
          { ids, settings: { ...settings, appearance }, up, format, url: inbox.url },
        )
        .finally(() => progress(''));
      return { report, bytes: inbox.bytes() };
    });

    const content = new Blob([bytes as Uint8Array<ArrayBuffer>]);
    const after = await describeOutput(path, content);
    await writeOutputs([{ path, content }]);
    for (const warning of report.warnings) note(`Warning: ${name}: ${warning}`);
    const { maxError, meanError, seconds, voxelSize } = report;
    if (args.has('json')) return printJson({ before, after, maxError, meanError, seconds, voxelSize });
    print(table([['', 'Before', 'After'], ...FIGURES.map(([name, of]) => [name, of(before), of(after)])]));
    print(
      `Error: mean ${short(meanError)}, max ${short(maxError)}; a voxel is ${short(voxelSize)}. ${short(seconds)} s.`,
    );
  },
});

/** From the very bytes that will be written, since a format's rounding could merge vertices. */
async function describeOutput(path: string, blob: Blob): Promise<ModelInfo> {
  const name = basename(path);
  const info = describeModel(await openAsset({ name, entry: name, files: [{ path: name, blob }] }));
  if (info.mesh?.watertight) return info;
  throw new Error(`${path}: this format cannot hold the result so far from the origin; write .obj, .ply or .glb`);
}

const short = (value: number): string => String(Number(value.toPrecision(4)));
const count = (value = 0): string => formatCount(value);

const FIGURES: readonly (readonly [string, (info: ModelInfo) => string])[] = [
  ['Triangles', ({ triangles }) => count(triangles)],
  ['Boundary edges', ({ mesh }) => count(mesh?.boundaryEdges)],
  ['Non-manifold edges', ({ mesh }) => count(mesh?.nonManifoldEdges)],
  ['Components', ({ mesh }) => count(mesh?.components)],
  ['Volume', ({ mesh }) => (mesh?.watertight ? short(mesh.volume) : '-')],
];
