import { basename } from 'node:path';
import { DEFAULT_REMESH_SETTINGS, REMESH_MODES, REMESH_RANGES } from '../../geometry/remesh-settings.ts';
import { MESH_FORMATS } from '../../ops/export-mesh.ts';
import { describeModel, type ModelInfo } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { findInputs, readModel } from '../inputs.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';
import { note, print, printJson, progress, table } from '../terminal.ts';

const DEFAULTS = DEFAULT_REMESH_SETTINGS;
const rangeOf = (name: keyof typeof REMESH_RANGES): string =>
  `${REMESH_RANGES[name].min} to ${REMESH_RANGES[name].max}`;

export const command = defineCommand({
  summary: 'Rebuild a mesh as a watertight, manifold one, in its own coordinates.',
  usage: 'FILE -o OUT',
  example: 'tessera remesh scan.obj --resolution 512 --faces 200000 -o solid.stl',
  files: 'one',
  options: {
    output: { short: 'o', value: 'OUT', help: 'The mesh to write: .stl, .obj, .ply or .glb' },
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
    json: { help: 'Print {before, after, maxError, meanError, seconds, voxelSize}' },
  },

  async run(args) {
    const settings = {
      resolution: args.integer('resolution', REMESH_RANGES.resolution),
      mode: args.choice('mode', REMESH_MODES),
      thickness: args.number('thickness', REMESH_RANGES.thickness),
      faces: args.integer('faces', REMESH_RANGES.faces),
    };
    const path = args.required('output');
    const format = await checkOutput(path, MESH_FORMATS);
    const [input] = await findInputs(args.files);
    if (input.assets.length > 1) throw new Error(`${input.name}: it holds ${input.assets.length} models; name one`);
    const model = await readModel(input, input.assets[0]);
    const before = await concerning(input.name, () => describeModel(model));
    if (before.triangles === 0) throw new Error(`${input.name}: it has no triangles to remesh`);

    const { report, bytes } = await withSession(args.files, async (session) => {
      const [id] = await openInPage(session.page, [input]);
      const inbox = session.inbox();
      progress(`Remeshing ${input.name}`);
      const report = await session.page
        .evaluate(
          async ({ id, settings, format, url }) => {
            const report = await window.tessera.remesh(id, settings);
            const body = await window.tessera.export(report.node, format, { keepCoordinates: true });
            await fetch(url, { method: 'PUT', body });
            return report;
          },
          { id, settings, format, url: inbox.url },
        )
        .finally(() => progress(''));
      return { report, bytes: inbox.bytes() };
    });

    const content = new Blob([bytes as Uint8Array<ArrayBuffer>]);
    const after = await describeOutput(path, content);
    await writeOutputs([{ path, content }]);
    for (const warning of report.warnings) note(`Warning: ${input.name}: ${warning}`);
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
const count = (value = 0): string => value.toLocaleString('en');

const FIGURES: readonly (readonly [string, (info: ModelInfo) => string])[] = [
  ['Triangles', ({ triangles }) => count(triangles)],
  ['Boundary edges', ({ mesh }) => count(mesh?.boundaryEdges)],
  ['Non-manifold edges', ({ mesh }) => count(mesh?.nonManifoldEdges)],
  ['Components', ({ mesh }) => count(mesh?.components)],
  ['Volume', ({ mesh }) => (mesh?.watertight ? short(mesh.volume) : '-')],
];
