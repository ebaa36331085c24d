import { createStore } from 'zustand/vanilla';
import type { NodeId } from '../../scene/document.ts';
import { selectParts } from '../../workbench/parts/select-parts.ts';
import type { RepairOptions, RepairReport } from '../../workbench/repair/mend.ts';
import { workbench } from '../page-workbench.ts';

/** What outlasts a result taking the place of its source. */
interface RepairPanelState {
  /** What clicks in the viewport choose. */
  readonly picking?: 'holes' | 'shells';
  readonly isBusy?: boolean;
  readonly last?: RepairReport;
}

export const repairPanelStore = createStore<RepairPanelState>(() => ({}));

/** The parts that were selected for a repair stay so in its result. */
export function followParts({ node, parts }: RepairReport): void {
  if (parts?.length) selectParts(workbench, { node, parts });
}

type Actions = typeof import('../../workbench/repair/mend.ts');

/** One at a time, since each works on the result of the last. A failure becomes an alert. */
export function startMending(mend: (actions: Actions) => Promise<RepairReport>): void {
  if (repairPanelStore.getState().isBusy) return;
  repairPanelStore.setState({ isBusy: true });
  void workbench.jobs.alertOnFailure(import('../../workbench/repair/mend.ts').then(mend)).then((last) => {
    if (last) followParts(last);
    repairPanelStore.setState({ last, isBusy: false });
  });
}

export const startRepair = (id: NodeId, options: RepairOptions): void =>
  startMending(({ repairNode }) => repairNode(workbench, id, options));
