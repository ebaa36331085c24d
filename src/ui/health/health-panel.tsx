import { HeartPulse } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { millilitresOf } from '../../geometry/maths/units.ts';
import { FAULT_KINDS } from '../../geometry/meshes/faults.ts';
import { sameItems } from '../../runtime/watch.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { ifCurrent, subjectOf } from '../../workbench/repair/checks.ts';
import { checkNode, highlight, type HealthOptions } from '../../workbench/repair/health.ts';
import { repairStore } from '../../workbench/repair/store.ts';
import { formatCount, formatMeasure } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { PoseRow, useIsPosed } from '../pose-row.tsx';
import { FixAllButton, PickedRepairs, RepairOutcome } from '../repair/repair-section.tsx';
import { repairPanelStore } from '../repair/store.ts';
import { nameOfScope } from '../scope-name.ts';
import { useAssetInfo, useScene, useSelectedNode, useSelectedParts, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Facts, Placeholder, Section } from '../widgets/section.tsx';
import { CompareControls } from './compare-controls.tsx';
import { FaultList, Verdict } from './findings.tsx';
import { LengthRow, usePrint, useThinLimit } from './print-rows.tsx';
import './health.css';

export default function HealthPanel(): ReactNode {
  const selected = useSelectedNode();
  const assets = useSession((session) => session.assets);
  const nodes = useScene(({ scene }) => scene.nodes);
  const meshes = nodes.filter(({ asset, visible }) => visible && assets[asset]?.triangles > 0);
  const node = selected ?? (meshes.length === 1 ? meshes[0] : undefined);
  const info = useAssetInfo(node);
  useEffect(() => () => repairPanelStore.setState({ picking: undefined }), []);
  // A hidden object may not have been read yet, and then only the check can tell what it holds.
  if (node && info?.triangles !== 0) return <ScopedHealth key={node.id} node={node} />;
  return <Placeholder icon={HeartPulse}>Select a mesh to check it for holes and other faults.</Placeholder>;
}

/** Checks again whenever the selected parts, their edits or the pose change, but not while a clip plays. */
function ScopedHealth({ node }: { node: SceneNode }): ReactNode {
  const [posed, setPosed] = useState(true);
  const [parts, isPosed] = [useSelectedParts(node.id), useIsPosed([node])];
  const isPlaying = useSession(({ playing }) => !!playing) && isPosed && posed;
  useSession(({ timeline }) => timeline?.seconds);
  const poseRow = isPosed && <PoseRow posed={posed} onChange={setPosed} />;
  if (!isPlaying) return <NodeHealth node={node} scope={{ parts, posed }} poseRow={poseRow} />;
  return (
    <section className="section health-summary">
      <p className="hint">Pause the clip to check its pose.</p>
      {poseRow}
    </section>
  );
}

function NodeHealth({ node, scope, poseRow }: { node: SceneNode; scope: Scope; poseRow: ReactNode }): ReactNode {
  const { id, asset } = node;
  const name = nameOfScope(node, scope.parts);
  const last = useStore(repairStore(workbench), ({ checks }) => checks[asset]);
  const report = ifCurrent(workbench, node, last, scope)?.report;
  const [request, setRequest] = useState<{ thickness?: number } | undefined>(report ? undefined : {});
  const subject = [asset, ...subjectOf(workbench, node, scope)];
  const [asked, setAsked] = useState(subject);
  if (!sameItems(subject, asked)) {
    setAsked(subject);
    setRequest(report ? undefined : {});
  }
  const { millimetresPerUnit, size, resize } = usePrint(node);
  const thickness = request?.thickness ?? report?.thickness ?? 0;
  const [thinLimit, setThinLimit] = useThinLimit(node);
  const check = useEffectEvent((options: HealthOptions) =>
    checkNode(workbench, id, { ...scope, thickness: thinLimit / millimetresPerUnit || undefined, ...options }),
  );

  useEffect(() => {
    if (!request) return undefined;
    const controller = new AbortController();
    void workbench.jobs.alertOnFailure(check({ ...request, signal: controller.signal })).then(() => {
      if (!controller.signal.aborted) setRequest(undefined);
    });
    return () => controller.abort();
  }, [request]);

  // The marks are on show for as long as the list that explains them.
  const checked = report !== undefined;
  useEffect(() => {
    if (!checked) return undefined;
    void workbench.jobs.alertOnFailure(highlight(workbench, id, FAULT_KINDS));
    return () => repairStore(workbench).setState({ highlighted: undefined });
  }, [id, checked]);

  return (
    <>
      <section className="section health-summary" aria-busy={request !== undefined}>
        <p className="hint truncate" title={name}>
          {name}
        </p>
        {report && <Verdict report={report} />}
        {!report && (request ? <p role="status">Checking…</p> : <Button onClick={() => setRequest({})}>Check</Button>)}
        {report && <FixAllButton node={node} scope={scope} report={report} />}
        <RepairOutcome id={id} />
        {poseRow}
        <CompareControls id={id} />
      </section>
      {report && (
        <>
          <Section title="Faults">
            <FaultList id={id} scope={scope} report={report} millimetresPerUnit={millimetresPerUnit} />
            {size !== undefined && (
              <LengthRow
                label="Print size"
                millimetres={size}
                onChange={(wanted) => {
                  resize(wanted);
                  setThinLimit(thickness * millimetresPerUnit);
                  setRequest({ thickness: (thickness * size) / wanted });
                }}
              />
            )}
            <LengthRow
              label="Thin below"
              millimetres={thickness * millimetresPerUnit}
              onChange={(millimetres) => {
                setThinLimit(millimetres);
                setRequest({ thickness: millimetres / millimetresPerUnit });
              }}
            />
          </Section>
          <PickedRepairs node={node} scope={scope} report={report} millimetresPerUnit={millimetresPerUnit} />
          <Section title="Measures">
            <Facts
              facts={[
                ['Triangles', formatCount(report.triangles)],
                ['Pieces', formatCount(report.parts)],
                ['Area', `${formatMeasure(report.area * millimetresPerUnit ** 2)} mm²`],
                [
                  'Volume',
                  report.volume === undefined
                    ? 'None: not watertight'
                    : `${formatMeasure(millilitresOf(report.volume, millimetresPerUnit))} ml`,
                ],
              ]}
            />
          </Section>
        </>
      )}
    </>
  );
}
