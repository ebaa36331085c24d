import type { SourceFile } from '../../formats/source.ts';
import { trackWork } from '../../workbench/idle.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { openFiles } from '../../workbench/files/open-files.ts';

/** Opens files that may still be being listed or generated. The page counts as busy from now. */
export function openWhenReady(files: SourceFile[] | Promise<SourceFile[]>): void {
  const open = async (): Promise<void> => {
    const ready = await files;
    if (ready.length === 0) throw new Error('There is nothing to open: the folder is empty.');
    await openFiles(ready);
  };
  void alertOnFailure(trackWork(open()));
}
