import { messageOf } from '../formats/format-error.ts';
import { workbench } from './page-workbench.ts';

/** For an edit that the scene may refuse, as it does for a locked object: the refusal becomes an alert. */
export function attempt(action: () => unknown): void {
  try {
    action();
  } catch (error) {
    workbench.jobs.alert(messageOf(error));
  }
}
