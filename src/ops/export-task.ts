import type { AssetFiles } from '../formats/source.ts';
import { editSplats } from '../geometry/edit-splats.ts';
import type { SplatEdits } from '../geometry/splat-edits.ts';
import type { SplatStream } from '../geometry/splats.ts';
import type { ExportFormat } from './export-formats.ts';
import type { NamedModel } from './export-model.ts';
import { exportObjects, type ExportObject, type ObjectsOptions } from './export-objects.ts';
import { openStreams } from './open.ts';

export interface ObjectToExport extends NamedModel {
  /** Splats are read again from their files, which hold them more finely than the GPU does. */
  readonly splats?: readonly AssetFiles[];
  readonly edits?: SplatEdits<Uint8Array>;
}

export interface ExportTask {
  readonly objects: readonly ObjectToExport[];
  readonly format: ExportFormat;
  readonly options?: Omit<ObjectsOptions, 'warn' | 'onProgress' | 'spool'>;
}

export interface Exported {
  readonly blob: Blob;
  readonly warnings: readonly string[];
}

export async function runExportTask(
  { objects, format, options }: ExportTask,
  onProgress: (share: number) => void,
): Promise<Exported> {
  const opened: ExportObject[] = [];
  for (const { splats = [], edits, ...object } of objects) {
    const open = async (): Promise<SplatStream[]> =>
      (await Promise.all(splats.map((asset) => openStreams(asset)))).flatMap(({ streams }) => streams);
    const streams = edits ? await editSplats(open, edits) : await open();
    opened.push({ ...object, streams: streams.filter(({ count }) => count > 0) });
  }
  const warnings: string[] = [];
  const blob = await exportObjects(opened, format, {
    ...options,
    onProgress,
    warn: (message) => warnings.push(message),
  });
  return { blob, warnings };
}
