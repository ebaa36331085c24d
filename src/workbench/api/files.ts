import { sourceOfFile } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { ExportFormat } from '../../ops/export-formats.ts';
import type { NodeId } from '../../scene/document.ts';
import type { OpenOptions } from '../add-asset.ts';
import type { ExportedLevels, LevelsInput, LevelsOptions } from '../files/export-levels.ts';
import type { ExportOptions } from '../files/export-node.ts';
import { openFiles } from '../files/open-files.ts';
import { openUrls } from '../files/open-urls.ts';
import type { Workbench } from '../workbench.ts';

/** Opening and exporting. See docs/reference/formats.md and docs/reference/exporting.md. */
export interface FilesApi {
  /**
   * Opens files as one drop, and strings as addresses, with their side files. It returns the new objects' ids. If some
   * fail, the rest still open, and it rejects with "name: cause".
   */
  open(sources: readonly (File | SourceFile | string)[], options?: OpenOptions): Promise<NodeId[]>;
  /**
   * Writes one object or several as a file. The file is in world space, with Z up for STL and 3MF. With
   * `keepCoordinates`, it has the coordinates of the object's own file.
   */
  export(ids: NodeId | readonly NodeId[], format: ExportFormat, options?: ExportOptions): Promise<File>;
  /** Writes all that is visible as a file, by default a GLB with the scene's lights. */
  exportScene(format?: ExportFormat, options?: ExportOptions): Promise<File>;
  /** Writes objects, or files that need not be open, as streamed SOG with levels of detail. */
  exportLevels(
    sources: NodeId | readonly NodeId[] | readonly LevelsInput[],
    options?: LevelsOptions,
  ): Promise<ExportedLevels>;
  /**
   * Reads a STEP or IGES file again, so that its triangles lie within this distance of its surfaces. `undefined` brings
   * back the default.
   */
  setTolerance(id: NodeId, millimetres: number | undefined): Promise<void>;
}

export function sourceFiles(given: readonly (File | SourceFile)[]): SourceFile[] {
  const files = given.map((file) => (file instanceof File ? sourceOfFile(file) : file));
  if (files.every((file) => typeof file?.path === 'string' && file.blob instanceof Blob)) return files;
  throw new TypeError('Each source must be a File, a {path, blob} or an address.');
}

async function open(
  workbench: Workbench,
  sources: readonly (File | SourceFile | string)[],
  options?: OpenOptions,
): Promise<NodeId[]> {
  const urls = sources.filter((source) => typeof source === 'string');
  const files = sourceFiles(sources.filter((source) => typeof source !== 'string'));
  const results = [];
  if (files.length > 0) results.push(await openFiles(workbench, files, options));
  if (urls.length > 0) results.push(await openUrls(workbench, urls, options));
  const errors = results.flatMap((result) => result.errors);
  if (errors.length > 0) throw new AggregateError(errors, errors.map(({ message }) => message).join('; '));
  if (results.some(({ cancelled }) => cancelled)) throw new DOMException('Opening was cancelled.', 'AbortError');
  return results.flatMap(({ nodes }) => nodes);
}

export const filesApi = (workbench: Workbench): FilesApi => ({
  open: (sources, options) => open(workbench, sources, options),
  export: async (...args) => (await import('../files/export-node.ts')).exportNode(workbench, ...args),
  exportLevels: (...given) =>
    workbench.jobs.track(
      import('../files/export-levels.ts').then(({ exportLevels }) => exportLevels(workbench, ...given)),
    ),
  setTolerance: (...given) =>
    workbench.jobs.track(import('../files/tolerance.ts').then(({ setTolerance }) => setTolerance(workbench, ...given))),
  exportScene: async (...args) => (await import('../files/export-node.ts')).exportScene(workbench, ...args),
});
