import { basename } from 'node:path';
import { areLevelShares, LEVEL_SHARES, LEVELS_ENTRY } from '../../formats/sog/write-levels.ts';
import { MAX_SHRINK_STEPS } from '../../geometry/captures/fit-settings.ts';
import { rotationFromEuler } from '../../geometry/maths/euler.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { EXPORT_FORMATS } from '../../ops/export-formats.ts';
import { describeLosses, lostIn } from '../../ops/export-losses.ts';
import { exportObjects, type ExportObject } from '../../ops/export-objects.ts';
import { exportUnits } from '../../ops/export-units.ts';
import { GEOMETRY_CHOICES } from '../../ops/gltf-export/export-gltf.ts';
import { parseTriple, type Arguments } from '../arguments.ts';
import { defineCommand } from '../command.ts';
import { causeOf, naming, UsageError } from '../errors.ts';
import { withFileSpools } from '../file-spools.ts';
import { findInputs, readStreams } from '../inputs.ts';
import { objSideFiles } from '../obj-side-files.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { checkOutput, outputOption, writeOutputs } from '../outputs.ts';
import { progress, progressShare, warn } from '../terminal.ts';
import { withThreadTeam } from '../thread-team.ts';

const LARGEST = 1e12;
const OUTPUT = outputOption(EXPORT_FORMATS);

/** "0.5,0.1" */
function parseShares(text: string): number[] | undefined {
  const shares = text.split(',').map(Number);
  return areLevelShares(shares) ? shares : undefined;
}

function transformOf(args: Arguments<'scale' | 'rotate' | 'move'>): mat4.Mat4 {
  const scale = args.number('scale', { min: 1 / LARGEST, max: LARGEST }) ?? 1;
  const [degrees, offset] = (['rotate', 'move'] as const).map(
    (name) =>
      args.parsed(name, 'three numbers, X,Y,Z', (text) => parseTriple(text, { min: -LARGEST, max: LARGEST })) ??
      ([0, 0, 0] as const),
  );
  return mat4.compose(offset, rotationFromEuler(degrees), [scale, scale, scale]);
}

export const command = defineCommand({
  summary: 'Write files as one file of another format, in their own coordinates.',
  usage: 'FILE... -o OUT',
  example: 'tessera convert garden.ply -o garden.sog',
  files: 'several',
  options: {
    output: { ...OUTPUT, help: `${OUTPUT.help}; or FOLDER/${LEVELS_ENTRY} for streamed SOG, which needs a GPU` },
    scale: { value: 'FACTOR', help: 'Scale about the origin' },
    rotate: { value: 'X,Y,Z', help: 'Then turn by these degrees: about X, then Z, then Y, as in the inspector' },
    move: { value: 'X,Y,Z', help: 'Then move by this much' },
    'sh-degree': { value: 'N', help: 'Keep spherical harmonics up to this degree, 0 to 3 (default 3)' },
    time: TIME_OPTION,
    geometry: { value: 'HOW', help: 'For glTF: plain, draco or meshopt (default: as each glTF has it)' },
    'vertex-colors': { help: 'For OBJ: write colours on the vertices, and no MTL or textures beside it' },
    webp: { help: 'For glTF: write textures as WebP' },
    levels: { value: 'SHARES', help: 'For streamed SOG: what each coarser level keeps, as 0.5,0.1 (default: halves)' },
    steps: { value: 'N', help: 'For streamed SOG: steps of refitting each level; 0 for none (default: by the size)' },
  },

  run: (args) =>
    withThreadTeam(async (team) => {
      const transform = transformOf(args);
      const maxShDegree = args.integer('sh-degree', { min: 0, max: 3 }) as ShDegree | undefined;
      const seconds = readTime(args);
      const path = args.required('output');
      const shares = args.parsed('levels', LEVEL_SHARES, parseShares);
      const steps = args.integer('steps', { min: 0, max: MAX_SHRINK_STEPS });
      const format = basename(path) === LEVELS_ENTRY ? 'levels' : await checkOutput(path, EXPORT_FORMATS);
      const [geometry, webp] = [args.choice('geometry', GEOMETRY_CHOICES), args.has('webp')];
      if ((geometry || webp) && format !== 'glb' && format !== 'gltf')
        throw new UsageError(`--${geometry ? 'geometry' : 'webp'} needs an output that ends in .glb or .gltf`);
      if (format === 'levels') {
        const { convertToLevels } = await import('../browser/levels-in-page.ts');
        return convertToLevels(args.files, path, { transform, shares, steps, maxShDegree });
      }
      if (shares || steps !== undefined)
        throw new UsageError(`--${shares ? 'levels' : 'steps'} needs an output named ${LEVELS_ENTRY}`);
      const mtl = format === 'obj' && !args.has('vertex-colors') ? await objSideFiles(path) : undefined;
      const sources: Omit<ExportObject, 'transform'>[] = [];
      for await (const { input, asset, model, streams } of readStreams(await findInputs(args.files), team)) {
        warn(input.name, ...model.warnings);
        const moment = seconds === undefined ? undefined : { clip: 0, seconds };
        sources.push({ name: asset.name, model, streams, source: { asset }, moment });
      }
      const declared = sources.map(({ model }) => model.millimetresPerUnit);
      const { millimetresPerUnit, scales } = exportUnits(declared, format);
      const objects = sources.map((source, i) => ({
        ...source,
        transform: mat4.multiply(transform, scaling(scales[i])),
      }));
      // Beside files that have their real size, one that is most likely in another unit is a thousand times off.
      for (const { name, model } of declared.some(Boolean) ? sources : []) {
        if (model.millimetresPerUnit || (model.usualMillimetresPerUnit ?? 1) === millimetresPerUnit) continue;
        const unit = millimetresPerUnit === 1 ? 'millimetres' : 'metres';
        warn(path, `${name} declares no unit and keeps its coordinates, which here count in ${unit}.`);
      }
      await withFileSpools(path, async (spool) => {
        const content = await exportObjects(objects, format, {
          team,
          maxShDegree,
          geometry,
          webp,
          sideFiles: mtl,
          millimetresPerUnit,
          spool,
          warn: (message) => warn(path, message),
          onProgress: (share) => progressShare(`Writing ${path}`, share),
        })
          .catch((error: unknown) => {
            throw new Error(naming(args.files, causeOf(error)), { cause: error });
          })
          .finally(() => progress(''));
        await writeOutputs([...((await mtl?.outputs()) ?? []), { path, content }]);
      });
      const degrees = sources.flatMap(({ streams }) => streams.map((stream) => stream.shDegree));
      const shDegree = Math.min(maxShDegree ?? 3, Math.max(0, ...degrees));
      const losses = lostIn(
        format,
        sources.map(({ model }) => model),
        { withMtl: !!mtl, shDegree, isPosed: seconds !== undefined },
      );
      if (losses.length > 0) warn(path, describeLosses(losses));
    }),
});
