/** For tests: PlayCanvas's splat-transform as a second reader, and as a writer of the formats that we only read. */
import * as transform from '@playcanvas/splat-transform';
import { baseName, type SourceFile } from '../formats/source.ts';
import { bytesOf, fileOf } from './test-files.ts';

transform.logger.setVerbosity('quiet');

/** The first file is the entry. */
export async function theirTable(...files: SourceFile[]): Promise<transform.DataTable> {
  const fileSystem = new transform.MemoryReadFileSystem();
  for (const file of files) fileSystem.set(file.path, await bytesOf(file));
  const filename = files[0].path;
  const [source] = await transform.readFile({ filename, inputFormat: transform.getInputFormat(filename), fileSystem });
  return transform.materializeToDataTable(source, transform.createChunkDataPool());
}

/** The file called `filename` comes first. */
export async function theirFiles(
  write: (options: object, disk: transform.MemoryFileSystem) => Promise<void>,
  filename: string,
  original: SourceFile,
  options: object = {},
): Promise<SourceFile[]> {
  const disk = new transform.MemoryFileSystem();
  await write({ filename, dataTable: await theirTable(original), ...options }, disk);
  const files = [...disk.results].map(([path, bytes]) => fileOf(baseName(path), bytes as BlobPart));
  return files.sort((a, b) => Number(b.path === filename) - Number(a.path === filename));
}
