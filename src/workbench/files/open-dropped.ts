import { withPartsInFolder } from '../../formats/sog/parts.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { select } from '../selection.ts';
import type { Workbench } from '../workbench.ts';
import { openFiles, type Opened } from './open-files.ts';

/** Opens files that a person has dropped or chosen. Unlike a script's, they stand upright, and a single model is selected. */
export async function openDropped(workbench: Workbench, files: readonly SourceFile[]): Promise<void> {
  selectSingle(workbench, await openFiles(workbench, withPartsInFolder(files), { upright: true }));
}

/** Selects what has been opened if that is one model, so that the inspector shows what can be done with it. */
export function selectSingle(workbench: Workbench, { nodes }: Opened): void {
  const node = nodes.length === 1 ? workbench.scene.nodes.find(({ id }) => id === nodes[0]) : undefined;
  // Photos start a fit, which has a panel of its own.
  if (node && !node.fitting && !node.capture) select(workbench, nodes);
}
