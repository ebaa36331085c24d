import { CircleDashed, Trash2, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { FAULT_KINDS, FAULT_NAMES } from '../../geometry/meshes/faults.ts';
import { USUAL_FAULTS } from '../../geometry/meshes/repair-request.ts';
import type { HealthReport } from '../../ops/health/report.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import type { Scope } from '../../workbench/node-model.ts';
import type { RepairReport } from '../../workbench/repair/mend.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAssetInfo } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Section } from '../widgets/section.tsx';
import { HoleList } from './hole-list.tsx';
import { repairPanelStore, startMending, startRepair } from './store.ts';
import { SurfaceClicks } from './surface-clicks.tsx';
import './repair.css';

const LIST = new Intl.ListFormat('en-GB');
const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

function describeRepair({
  triangles,
  kept,
  changed,
  weldedEdges,
  filledHoles,
  backedSheets,
  left,
}: RepairReport): string {
  const done = [
    weldedEdges > 0 && `welded ${counted(weldedEdges, 'edge')}`,
    filledHoles > 0 && `filled ${counted(filledHoles, 'hole')}`,
    backedSheets > 0 && `gave a back to ${counted(backedSheets, 'sheet')}`,
    changed > 0
      ? `kept ${formatCount(kept)} of ${counted(kept + changed, 'triangle')} as they were`
      : 'kept every triangle',
  ].filter((words) => words !== false);
  const rest = FAULT_KINDS.filter((kind) => left[kind]).map((kind) => FAULT_NAMES[kind].toLowerCase());
  const first =
    changed === 0 && triangles === kept ? 'The repair changed nothing.' : `The repair ${LIST.format(done)}.`;
  return rest.length > 0 ? `${first} Some ${LIST.format(rest)} are left, which Remesh can mend.` : first;
}

/** What the last repair did, if it made this object. */
export function RepairOutcome({ id }: { id: NodeId }): ReactNode {
  const last = useStore(repairPanelStore, (state) => state.last);
  return last?.node === id && <p className="hint repair-outcome">{describeRepair(last)}</p>;
}

interface RepairProps {
  readonly node: SceneNode;
  readonly scope: Scope;
  readonly report: HealthReport;
}

export function FixAllButton({ node, scope, report }: RepairProps): ReactNode {
  const isBusy = useStore(repairPanelStore, (state) => state.isBusy);
  const isAnimated = !!useAssetInfo(node)?.clips;
  if (!USUAL_FAULTS.some((kind) => report[kind] > 0)) return undefined;
  const fix = (still: boolean) => (): void => startRepair(node.id, { ...scope, still, thickness: report.thickness });
  return (
    <>
      <Button variant="primary" wide icon={Wrench} disabled={isBusy} onClick={fix(false)}>
        Fix all
      </Button>
      {isAnimated && (
        <>
          <p className="hint">
            Fixes keep a glTF's animation, so parts can still cross as they move. To print this pose, fix a still copy.
          </p>
          <Button wide disabled={isBusy} onClick={fix(true)}>
            Fix a still copy
          </Button>
        </>
      )}
    </>
  );
}

/** Repairs for which something is chosen in the viewport. */
export function PickedRepairs({
  node,
  scope,
  report,
  millimetresPerUnit,
}: RepairProps & { millimetresPerUnit: number }): ReactNode {
  const picking = useStore(repairPanelStore, (state) => state.picking);
  const offers = { holes: report.holes > 0, shells: report.parts > 1 };
  if (!offers.holes && !offers.shells) return undefined;
  const toggle = (what: typeof picking): object => ({
    'aria-pressed': picking === what,
    onClick: () => repairPanelStore.setState({ picking: picking === what ? undefined : what }),
  });
  return (
    <Section title="Fix by hand">
      <div className="button-row repair-toggles">
        {offers.holes && (
          <Button wide icon={CircleDashed} {...toggle('holes')}>
            Choose holes
          </Button>
        )}
        {offers.shells && (
          <Button wide icon={Trash2} {...toggle('shells')}>
            Delete a shell
          </Button>
        )}
      </div>
      {picking === 'holes' && offers.holes && (
        <HoleList node={node} scope={scope} millimetresPerUnit={millimetresPerUnit} />
      )}
      {picking === 'shells' && offers.shells && (
        <SurfaceClicks
          id={node.id}
          onClick={(point) => startMending(({ deleteShell }) => deleteShell(workbench, node.id, point, scope))}
          onLeave={() => repairPanelStore.setState({ picking: undefined })}
        >
          Click a loose piece in the viewport to delete it. There are {formatCount(report.parts)}.
        </SurfaceClicks>
      )}
    </Section>
  );
}
