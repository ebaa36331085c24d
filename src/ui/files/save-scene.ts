import { alertOnFailure } from '../../workbench/jobs.ts';
import { saveToDisk } from './save-to-disk.ts';

export function downloadProject(): void {
  void alertOnFailure(
    import('../../workbench/documents/project.ts').then(({ saveProject }) => saveProject()).then(saveToDisk),
  );
}
