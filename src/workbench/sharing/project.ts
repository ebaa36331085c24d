import { packProject, warnOfMissing } from '../documents/project.ts';
import { runJob, splitJob } from '../jobs.ts';
import { prepareCopy, type Audience, type PreparedFiles } from './prepare.ts';

/** A project file for someone else, which holds what an editable link would. */
export function shareProject(
  { includeHidden }: Pick<Audience, 'includeHidden'> = {},
  known?: PreparedFiles,
): Promise<File> {
  return runJob('Packing the project', async (context) => {
    const [preparing, zipping] = splitJob(context, [1, 1]);
    const copy = await prepareCopy({ includeHidden, packsAll: true, known }, preparing);
    warnOfMissing(copy.missing, 'project file');
    return packProject(copy, zipping);
  });
}
