/** For tests: exports as `convert` and the page make them, and what gltf-validator says of a file. */
import { validateBytes } from 'gltf-validator';
import type { AssetFiles } from '../../formats/source.ts';
import { IDENTITY, type Mat4 } from '../../geometry/maths/mat4.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { Showing } from '../../geometry/models/shown-model.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { ExportFormat } from '../export-formats.ts';
import { exportObjects, type ObjectsOptions } from '../export-objects.ts';
import { openStreams } from '../open.ts';
import { bytesOf } from '../test-files.ts';
import { trianglesOf } from '../test-files.ts';
import type { ObjectSource } from './export-gltf.ts';

export async function exported(
  sources: readonly (ObjectSource & Showing & { transform?: Mat4 })[],
  { format = 'glb', ...options }: ObjectsOptions & { format?: ExportFormat } = {},
): Promise<SourceFile> {
  const objects = sources.map(async ({ transform = IDENTITY, edits, only, moment, ...source }) => ({
    ...(await openStreams(source.asset)),
    name: source.asset.name,
    transform,
    source,
    edits,
    only,
    moment,
  }));
  return { path: `out.${format}`, blob: await exportObjects(await Promise.all(objects), format, options) };
}

/** The kinds of error, each once. */
export async function errorsOf({ entry, files }: AssetFiles): Promise<string[]> {
  const read = (name: string): ReturnType<typeof bytesOf> => bytesOf(files.find(({ path }) => path.endsWith(name))!);
  const options = { maxIssues: 0, externalResourceFunction: (uri: string) => read(decodeURIComponent(uri)) };
  const { issues } = await validateBytes(await read(entry), options);
  return [...new Set(issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code))];
}

/** The triangles, rounded and in a fixed order. */
export const shapeOf = (model: Model): string[] =>
  trianglesOf(model)
    .map((corners) =>
      corners.map((corner) => corner.map((value) => (Math.round(value * 200) / 200 + 0).toFixed(3))).join(),
    )
    .sort();
