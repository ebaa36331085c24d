import type { ViewSettings } from '../../scene/document.ts';
import { updateView } from '../../scene/edits.ts';
import { edit, type EditOptions } from '../../scene/scene-store.ts';

const LABELS: Readonly<Record<string, string>> = {
  splatScale: 'Change the splat scale',
  maxShDegree: 'Change the SH limit',
  splatView: 'Change the splat view',
  splatFilter: 'Change the splat filter',
  exposure: 'Change the exposure',
  traced: 'Switch tracing',
  trace: 'Change the tracing',
} satisfies Record<keyof ViewSettings, string>;

export function setView(patch: Partial<ViewSettings>, options?: EditOptions): void {
  edit(LABELS[Object.keys(patch).join()] ?? 'Change the view settings', updateView(patch), options);
}
