import { Printer } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { SceneNode } from '../../scene/document.ts';
import { millimetresPerUnitOf, suggestedPrintSize } from '../../workbench/files/print-size.ts';
import { PrintSize } from '../files/print-size.tsx';
import { workbench } from '../page-workbench.ts';
import { choosePrintScale, typedPrintScale, usePrintScale } from '../print-scale.ts';
import { OpenOffer, useOpenNodes } from '../repair/open-offer.tsx';
import { nameOfScope } from '../scope-name.ts';
import { useScene, useSelectedParts, useSession } from '../stores.ts';
import { Placeholder } from '../widgets/section.tsx';
import { CombineSection } from './combine-section.tsx';
import { CutSection } from './cut-section.tsx';
import { LayFlatSection } from './lay-flat-section.tsx';
import { MapSection } from './map-section.tsx';
import '../files/export-panel.css';
import './print.css';

export default function PrintPanel(): ReactNode {
  const all = useScene(({ scene }) => scene.nodes);
  const selectedNodes = useSession((session) => session.selectedNodes);
  const assets = useSession((session) => session.assets);
  const nodes = useMemo(() => {
    const meshes = all.filter(({ asset, visible }) => visible && assets[asset]?.triangles > 0);
    if (selectedNodes.length === 0) return meshes.length === 1 ? meshes : [];
    const byId = new Map(meshes.map((node) => [node.id, node]));
    return selectedNodes.flatMap((id) => byId.get(id) ?? []);
  }, [all, selectedNodes, assets]);
  if (nodes.length > 0) return <PrintTools nodes={nodes} />;
  return (
    <Placeholder icon={Printer}>Select a mesh to prepare it for printing, or several to combine them.</Placeholder>
  );
}

function PrintTools({ nodes }: { nodes: readonly SceneNode[] }): ReactNode {
  const [node] = nodes;
  const parts = useSelectedParts(node.id);
  const [scale, choose] = usePrintScale(nodes);
  const [clicking, setClicking] = useState<'face' | 'plane'>();
  const open = useOpenNodes(nodes, { parts });
  const { millimetresPerUnit: typed, side } = scale;
  const [fitted, setFitted] = useState<number>();
  useEffect(() => {
    const fitting = millimetresPerUnitOf(workbench, nodes, { millimetresPerUnit: typed, side }, { parts });
    void workbench.jobs.alertOnFailure(fitting.then(setFitted));
  }, [nodes, parts, typed, side]);
  // A suggested size counts as typed once it has been worked with, so that it holds in an export with other objects too.
  useEffect(() => {
    if (!typedPrintScale(nodes) && suggestedPrintSize(workbench, nodes))
      choosePrintScale(nodes, { millimetresPerUnit: typed });
  }, [nodes, typed]);
  const options = { parts, millimetresPerUnit: (side && fitted) ?? typed };
  const clicksFor = (what: typeof clicking): { isOn: boolean; onSwitch: (isOn: boolean) => void } => ({
    isOn: clicking === what,
    onSwitch: (isOn) => setClicking(isOn ? what : undefined),
  });
  return (
    <>
      <section className="section print-size">
        <p className="hint truncate">{nodes.length === 1 ? nameOfScope(node, parts) : `${nodes.length} objects`}</p>
        <PrintSize nodes={nodes} scope={{ parts }} scale={scale} onChange={choose} />
        <OpenOffer open={open} scope={{ parts }}>
          {open.length === 1 ? 'it' : 'they'} cannot be cut or combined, and may not print.
        </OpenOffer>
      </section>
      {nodes.length === 1 && (
        <>
          <LayFlatSection node={node} parts={parts} {...clicksFor('face')} />
          <MapSection node={node} options={options} />
          <CutSection key={node.id} node={node} options={options} isOpen={open.length > 0} {...clicksFor('plane')} />
        </>
      )}
      <CombineSection nodes={nodes} options={options} isOpen={open.length > 0} />
    </>
  );
}
