import type { ViewSettings } from '../../scene/document.ts';
import { updateView } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import type { Workbench } from '../workbench.ts';

const LABELS: Readonly<Record<string, string>> = {
  splatScale: 'Change the splat scale',
  maxShDegree: 'Change the SH limit',
  splatView: 'Change the splat view',
  splatFilter: 'Change the splat filter',
  meshView: 'Change the mesh view',
  occlusion: 'Switch ambient occlusion',
  shadows: 'Switch shadows',
  groundShadow: 'Switch the ground shadow',
  edges: 'Switch edge lines',
  exposure: 'Change the exposure',
  traced: 'Switch tracing',
  trace: 'Change the tracing',
} satisfies Record<keyof ViewSettings, string>;

export function setView(workbench: Workbench, patch: Partial<ViewSettings>, options?: EditOptions): void {
  workbench.history.edit(LABELS[Object.keys(patch).join()] ?? 'Change the view settings', updateView(patch), options);
}
