import * as mat4 from '../../geometry/maths/mat4.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { EXPORT_FORMATS } from '../../ops/export-formats.ts';
import { describeLosses, lostIn } from '../../ops/export-losses.ts';
import { exportObjects, type ExportObject } from '../../ops/export-objects.ts';
import { exportUnits } from '../../ops/export-units.ts';
import { GEOMETRY_CHOICES } from '../../ops/gltf-export/export-gltf.ts';
import { causeOf, naming, UsageError } from '../errors.ts';
import { withFileSpools } from '../file-spools.ts';
import { readStreams } from '../inputs.ts';
import { NAME_OPTION, putModel, readName, sideFilesOf } from '../model-output.ts';
import { PLACING_OPTIONS, readPlacing } from '../options/placing.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { progress, progressShare, warn } from '../terminal.ts';
import { withThreadTeam } from '../thread-team.ts';
import { defineStep } from './step.ts';

export const CONVERT_OPTIONS = {
  ...PLACING_OPTIONS,
  time: TIME_OPTION,
  geometry: { value: 'HOW', help: 'For glTF: plain, draco or meshopt (default: as each glTF has it)' },
  'vertex-colors': { help: 'For OBJ: write colours on the vertices, and no MTL or textures beside it' },
  webp: { help: 'For glTF: write textures as WebP' },
};

/** Writes its inputs as one file of another format. It needs no browser. */
export const step = defineStep({
  name: 'convert',
  options: { name: NAME_OPTION, ...CONVERT_OPTIONS },

  read(args) {
    const placing = readPlacing(args);
    const { name: path, format } = readName(args, EXPORT_FORMATS);
    const [geometry, webp] = [args.choice('geometry', GEOMETRY_CHOICES), args.has('webp')];
    if ((geometry || webp) && format !== 'glb' && format !== 'gltf')
      throw new UsageError(`--${geometry ? 'geometry' : 'webp'} needs an output that ends in .glb or .gltf`);
    return { ...placing, path, format, geometry, webp, hasMtl: !args.has('vertex-colors'), seconds: readTime(args) };
  },

  run: ({ transform, maxShDegree, path, format, geometry, webp, hasMtl, seconds }, { inputs, put, beside }) =>
    withThreadTeam(async (team) => {
      const mtl = hasMtl ? sideFilesOf(path) : undefined;
      const sources: Omit<ExportObject, 'transform'>[] = [];
      for await (const { input, asset, model, streams } of readStreams(inputs, team)) {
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
      await withFileSpools(beside, async (spool) => {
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
            throw new Error(
              naming(
                inputs.map((input) => input.name),
                causeOf(error),
              ),
              { cause: error },
            );
          })
          .finally(() => progress(''));
        await putModel(put, path, content, mtl);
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
