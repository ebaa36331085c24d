import type { SourceFile } from '../../geometry/work/source-file.ts';
import { openDropped } from '../../workbench/files/open-dropped.ts';
import { workbench } from '../page-workbench.ts';

/** Opens files that may still be being listed or generated. The page counts as busy from now. */
export function openWhenReady(files: SourceFile[] | Promise<SourceFile[]>): void {
  const open = async (): Promise<void> => {
    const ready = await files;
    if (ready.length === 0) throw new Error('There is nothing to open: the folder is empty.');
    await openDropped(workbench, ready);
  };
  void workbench.jobs.alertOnFailure(workbench.jobs.track(open()));
}
