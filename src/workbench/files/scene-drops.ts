import { baseName, isProjectPath, type SourceFile } from '../../formats/source.ts';
import { naming } from '../jobs.ts';
import { healWith } from '../documents/missing-files.ts';

/** Takes from a drop what is no new object: a project file, and files that the scene is missing. Returns the rest. */
export async function takeForScene(files: readonly SourceFile[], signal: AbortSignal): Promise<readonly SourceFile[]> {
  const [project, second] = files.filter(({ path }) => isProjectPath(path));
  if (second) throw new Error(`${baseName(second.path)}: only one project can be opened at a time`);
  if (project) {
    const { openProject } = await import('../documents/project.ts');
    await openProject(project).catch((error: unknown) => Promise.reject(naming(baseName(project.path), error)));
  }
  return healWith(
    files.filter((file) => file !== project),
    signal,
  );
}
