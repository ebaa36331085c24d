import type { Team } from '../formats/team/team.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { openSplatSource, type SplatSource } from './edit-splats-task.ts';
import type { ExportFormat } from './export-formats.ts';
import { exportObjects, type ExportObject, type ObjectsOptions } from './export-objects.ts';
import { withWebTeam } from './worker/web-team.ts';

export interface ObjectToExport extends Omit<ExportObject, 'streams'> {
  /** They are read again from their files. */
  readonly splats?: SplatSource;
}

export interface ExportTask {
  readonly objects: readonly ObjectToExport[];
  readonly format: ExportFormat;
  readonly options?: Omit<ObjectsOptions, 'warn' | 'onProgress' | 'spool' | 'sideFiles' | 'team' | 'onGpu'>;
  /** Has an OBJ of this name, less its ending, zipped with its MTL and its pictures. */
  readonly zippedAs?: string;
}

export interface Exported {
  readonly blob: Blob;
  readonly warnings: readonly string[];
}

async function writeWith(
  team: Team,
  { objects, format, options, zippedAs }: ExportTask,
  onProgress: (share: number) => void,
): Promise<Exported> {
  const opened: ExportObject[] = [];
  for (const { splats, model, ...object } of objects) {
    const { streams = [], provenance = model.provenance } = splats ? await openSplatSource(splats, team) : {};
    opened.push({ ...object, model: { ...model, provenance }, streams });
  }
  const warnings: string[] = [];
  const beside: SourceFile[] = [];
  const blob = await exportObjects(opened, format, {
    ...options,
    team,
    onProgress,
    sideFiles: zippedAs === undefined ? undefined : { stem: zippedAs, add: (files) => beside.push(...files) },
    warn: (message) => warnings.push(message),
  });
  if (zippedAs === undefined) return { blob, warnings };
  const { writeZip } = await import('../formats/zip/write-zip.ts');
  return { blob: await writeZip([{ path: `${zippedAs.replace(/[/\\:]/g, '_')}.obj`, blob }, ...beside]), warnings };
}

export const runExportTask = (task: ExportTask, onProgress: (share: number) => void): Promise<Exported> =>
  withWebTeam((team) => writeWith(team, task, onProgress));
