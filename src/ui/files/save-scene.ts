import { workbench } from '../page-workbench.ts';
import { saveToDisk } from './save-to-disk.ts';

export function downloadProject(): void {
  void workbench.jobs.alertOnFailure(
    import('../../workbench/documents/project.ts').then(({ saveProject }) => saveProject(workbench)).then(saveToDisk),
  );
}
