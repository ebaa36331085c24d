import { HeartPulse } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { FAULT_KINDS } from '../../geometry/meshes/faults.ts';
import type { SceneNode } from '../../scene/document.ts';
import { checkNode, highlight } from '../../workbench/repair/health.ts';
import { repairStore } from '../../workbench/repair/store.ts';
import { formatCount, formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAssetInfo, useScene, useSelectedNode, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Facts, Placeholder, Row, Section } from '../widgets/section.tsx';
import { CompareControls } from './compare-controls.tsx';
import { FaultList, Verdict } from './findings.tsx';
import './health.css';

export default function HealthPanel(): ReactNode {
  const selected = useSelectedNode();
  const assets = useSession((session) => session.assets);
  const nodes = useScene(({ scene }) => scene.nodes);
  const meshes = nodes.filter(({ asset, visible }) => visible && assets[asset]?.triangles > 0);
  const node = selected ?? (meshes.length === 1 ? meshes[0] : undefined);
  const info = useAssetInfo(node);
  // A hidden object may not have been read yet, and then only the check can tell what it holds.
  if (node && info?.triangles !== 0) return <NodeHealth key={node.id} node={node} />;
  return <Placeholder icon={HeartPulse}>Select a mesh to check it for holes and other faults.</Placeholder>;
}

function NodeHealth({ node: { id, name, asset } }: { node: SceneNode }): ReactNode {
  const report = useStore(repairStore(workbench), ({ checks }) => checks[asset]?.report);
  const [request, setRequest] = useState<{ thickness?: number } | undefined>(report ? undefined : {});

  useEffect(() => {
    if (!request) return undefined;
    const controller = new AbortController();
    void workbench.jobs.alertOnFailure(checkNode(workbench, id, { ...request, signal: controller.signal })).then(() => {
      if (!controller.signal.aborted) setRequest(undefined);
    });
    return () => controller.abort();
  }, [id, request]);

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
        <CompareControls id={id} />
      </section>
      {report && (
        <>
          <Section title="Faults">
            <FaultList id={id} report={report} />
            <ThicknessRow
              thickness={request?.thickness ?? report.thickness}
              onChange={(thickness) => setRequest({ thickness })}
            />
          </Section>
          <Section title="Measures">
            <Facts
              facts={[
                ['Triangles', formatCount(report.triangles)],
                ['Parts', formatCount(report.parts)],
                ['Area', formatMeasure(report.area)],
                ['Volume', report.volume === undefined ? 'None: not watertight' : formatMeasure(report.volume)],
              ]}
            />
            <p className="hint">In the file’s units, before any scaling.</p>
          </Section>
        </>
      )}
    </>
  );
}

/** A small part in metres has a volume that `formatNumber` would take for rounding. */
const formatMeasure = (value: number): string =>
  value > 0 && value < 1e-6 ? value.toExponential(3) : formatNumber(value);

function ThicknessRow({ thickness, onChange }: { thickness: number; onChange: (value: number) => void }): ReactNode {
  const commit = (input: HTMLInputElement): void => {
    const value = Number(input.value.replace(',', '.'));
    if (Number.isFinite(value) && value > 0 && value !== thickness) onChange(value);
    else input.value = String(thickness);
  };
  return (
    <Row label="Thin below">
      <input
        key={thickness}
        className="health-thickness"
        aria-label="Thin below"
        inputMode="decimal"
        defaultValue={thickness}
        onBlur={({ currentTarget }) => commit(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      />
    </Row>
  );
}
