import { Check, CircleCheck, CircleX, Eye, EyeOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { FAULT_COLORS, FAULT_KINDS, FAULT_NAMES, type FaultKind } from '../../geometry/meshes/faults.ts';
import type { HealthReport } from '../../ops/health/report.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { highlight } from '../../workbench/repair/health.ts';
import { endComparison, repairStore } from '../../workbench/repair/store.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { repairPanelStore, startRepair } from '../repair/store.ts';
import { Button } from '../widgets/button.tsx';
import { ABOUT_FAULT, verdictWords } from './wording.ts';

const VERDICT_ICONS = { sound: CircleCheck, flawed: TriangleAlert, broken: CircleX };

export function Verdict({ report }: { report: HealthReport }): ReactNode {
  const { headline, detail } = verdictWords(report);
  const Icon = VERDICT_ICONS[report.verdict];
  return (
    <div className="callout health-verdict" data-verdict={report.verdict} role="status">
      <Icon aria-hidden />
      <p>
        <strong>{headline}</strong>
        {detail}
      </p>
    </div>
  );
}

interface FaultListProps {
  readonly id: NodeId;
  readonly scope: Scope;
  readonly report: HealthReport;
  /** Of the object's file. */
  readonly millimetresPerUnit: number;
}

/** A fault that was found is a button, which shows and hides its marks. Beside it is the button that fixes it. */
export function FaultList({ id, scope, report, millimetresPerUnit }: FaultListProps): ReactNode {
  const highlighted = useStore(repairStore(workbench), (state) => state.highlighted);
  const compared = useStore(repairStore(workbench), ({ comparison }) => comparison?.node === id);
  const isBusy = useStore(repairPanelStore, (state) => state.isBusy);
  const shown = highlighted?.node === id && !compared ? highlighted.kinds : [];
  const toggle = (kind: FaultKind): void => {
    if (compared) endComparison(workbench);
    void workbench.jobs.alertOnFailure(
      highlight(workbench, id, shown.includes(kind) ? shown.filter((each) => each !== kind) : [...shown, kind]),
    );
  };
  return (
    <ul className="health-faults">
      {FAULT_KINDS.map((kind) => {
        const [name, about] = [FAULT_NAMES[kind], ABOUT_FAULT[kind]];
        const on = shown.includes(kind);
        return (
          <li key={kind}>
            {report[kind] > 0 ? (
              <>
                {' '}
                <button type="button" aria-pressed={on} onClick={() => toggle(kind)}>
                  <i style={{ color: `color(srgb ${FAULT_COLORS[kind].join(' ')})` }} />
                  <span>{name}</span> <b>{formatCount(report[kind])}</b>
                  {on ? <Eye aria-hidden /> : <EyeOff aria-hidden />}{' '}
                  <small className="hint">{about(report, millimetresPerUnit)}</small>
                </button>
                <Button
                  aria-label={`Fix ${name.toLowerCase()}`}
                  disabled={isBusy}
                  onClick={() => startRepair(id, { ...scope, faults: [kind], thickness: report.thickness })}
                >
                  Fix
                </Button>
              </>
            ) : (
              <div>
                <Check aria-hidden />
                <span>{name}</span> <b>0</b>
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
