import { splitJob } from '../../runtime/jobs.ts';
import { packProject, warnOfMissing } from '../documents/project.ts';
import type { Workbench } from '../workbench.ts';
import type { PreparedFiles } from './packing.ts';
import { prepareCopy, type Audience } from './prepare.ts';

/** A project file for someone else, which holds what an editable link would. */
export function shareProject(
  workbench: Workbench,
  { includeHidden }: Pick<Audience, 'includeHidden'> = {},
  known?: PreparedFiles,
): Promise<File> {
  return workbench.jobs.run('Packing the project', async (context) => {
    const [preparing, zipping] = splitJob(context, [1, 1]);
    const copy = await prepareCopy(workbench, { includeHidden, packsAll: true, known }, preparing);
    warnOfMissing(workbench, copy.missing, 'project file');
    return packProject(copy, zipping);
  });
}
