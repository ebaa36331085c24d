import { checked } from '../../scene/parse.ts';
import { snappingSchema, type Snapping } from '../../scene/snapping.ts';
import type { Workbench } from '../workbench.ts';

export function setSnapping(workbench: Workbench, patch: Partial<Snapping>): void {
  const snapping = checked(snappingSchema, { ...workbench.session.getState().snapping, ...patch }, 'Cannot snap');
  workbench.session.setState({ snapping });
}
