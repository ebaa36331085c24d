import { sourceOfFile } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';

/** A reader hands over a folder in batches, and an empty one marks the end. */
async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<SourceFile[]> {
  const path = entry.fullPath.replace(/^\//, '');
  const explain = (error: Error): never => {
    throw new Error(`${path}: the browser could not read it (${error.message})`);
  };
  if (entry.isDirectory) {
    const children = await childrenOf(entry as FileSystemDirectoryEntry).catch(explain);
    return (await Promise.all(children.map(filesUnder))).flat();
  }
  const reading = new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return [{ path, blob: await reading.catch(explain) }];
}

/** The files of a drop, with those inside its folders. Call it during the event: the browser empties the list after. */
export async function droppedFiles(transfer: DataTransfer): Promise<SourceFile[]> {
  const items = Array.from(transfer.items ?? []).filter((item) => item.kind === 'file');
  if (items.length === 0) return Array.from(transfer.files, sourceOfFile);
  const lists = items.map(async (item) => {
    // Files that come from another page or a script have no entry.
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [sourceOfFile(file)] : [];
  });
  return (await Promise.all(lists)).flat();
}
