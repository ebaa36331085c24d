/** USD layers, as text or binary, alone or packed with their textures in a USDZ. */
import { MILLIMETRES_PER_METRE } from '../../geometry/maths/units.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { FileIndex } from '../file-index.ts';
import { refuse, refusingFailures } from '../format-error.ts';
import { checkInflation, maxInflatedBytes } from '../limits.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { quietly } from '../three-scene/quietly.ts';
import { meshesOf } from '../three-scene/scene.ts';
import { listZip } from '../zip/directory.ts';
import { unzip } from '../zip/unzip.ts';
import { clipsOf } from './animation.ts';
import { Composer } from './composer.ts';
import { flatten, loadLayers } from './flatten.ts';
import { prune } from './prune.ts';

/** USD's own default. */
const METRES_PER_UNIT = 0.01;

export async function readUsd(file: SourceFile, context: ReadContext): Promise<Contents> {
  const layer = await loadLayers(file, context);
  context.progress(0.4);
  const { root, clips } = refusingFailures('its USD data is damaged', () => {
    const specsByPath = flatten(layer, context);
    prune(specsByPath, context);
    const composer = new Composer();
    return { root: quietly(() => composer.compose({ specsByPath })), clips: clipsOf(composer, context) };
  });
  // three.js has turned and scaled it to metres with +Y up.
  root.rotation.set(0, 0, 0);
  root.scale.setScalar(1);
  const { upAxis, metersPerUnit = NaN } = layer.specs['/']!.fields;
  const metres = metersPerUnit > 1e-12 && metersPerUnit < 1e12 ? Number(metersPerUnit) : METRES_PER_UNIT;
  return {
    meshes: await meshesOf(root, clips, { ...file, path: '' }, stepOf(context, 0.7, 1)),
    upAxis: upAxis === 'Z' ? '+z' : '+y',
    // A writer may have passed 0.01 through single precision.
    millimetresPerUnit: Number((metres * MILLIMETRES_PER_METRE).toPrecision(7)),
  };
}

export async function readUsdz({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const entries = await listZip(blob);
  checkInflation(
    entries.reduce((sum, { bytes }) => sum + bytes, 0),
    maxInflatedBytes(blob.size),
  );
  const files = await unzip(blob, entries, stepOf(context, 0, 0.1));
  const scene = files.find(({ path }) => /\.usd[ac]?$/i.test(path)) ?? refuse('it holds no USD scene');
  return readUsd(scene, { ...stepOf(context, 0.1, 1), files: new FileIndex(files) });
}
