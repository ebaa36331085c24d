import { updatePresentation } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { findItem } from '../../scene/items.ts';
import { DocumentError } from '../../scene/parse.ts';
import type { Presentation } from '../../scene/schema/presentation.ts';
import type { Workbench } from '../workbench.ts';

/** A key whose value is `undefined` goes back to its default. */
export function setPresentation(workbench: Workbench, patch: Presentation, options?: EditOptions): void {
  const stranger = patch.tour?.find(
    (id) => !['savedViews', 'notes'].includes(findItem(workbench.scene, id)?.list ?? ''),
  );
  if (stranger !== undefined) throw new DocumentError(`The scene has no saved view or note with the id "${stranger}".`);
  workbench.history.edit('Change what visitors see', updatePresentation(patch), options);
}
