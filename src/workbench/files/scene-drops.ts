import { baseName, isProjectPath } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { withName } from '../../runtime/jobs.ts';
import { healWith } from '../documents/missing-files.ts';
import type { Workbench } from '../workbench.ts';

/** Takes from a drop what is no new object: a project file, and files that the scene is missing. Returns the rest. */
export async function takeForScene(
  workbench: Workbench,
  files: readonly SourceFile[],
  signal: AbortSignal,
): Promise<readonly SourceFile[]> {
  const [project, second] = files.filter(({ path }) => isProjectPath(path));
  if (second) throw new Error(`${baseName(second.path)}: only one project can be opened at a time`);
  if (project) {
    const { openProject } = await import('../documents/project.ts');
    await openProject(workbench, project).catch((error: unknown) =>
      Promise.reject(withName(baseName(project.path), error)),
    );
  }
  return healWith(
    workbench,
    files.filter((file) => file !== project),
    signal,
  );
}
