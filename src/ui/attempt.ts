import { messageOf } from '../formats/format-error.ts';
import { showAlert } from '../scene/notices.ts';

/** For an edit that the scene may refuse, as it does for a locked object: the refusal becomes an alert. */
export function attempt(action: () => unknown): void {
  try {
    action();
  } catch (error) {
    showAlert(messageOf(error));
  }
}
