import { ArrowUpDown, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { NodeId } from '../../scene/document.ts';
import { deviationStore } from '../../workbench/compare/store.ts';
import { UnitRow } from '../inspector/unit-rows.tsx';
import { createObjectSettings } from '../object-settings.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';
import { Placeholder, Row } from '../widgets/section.tsx';
import { Select } from '../widgets/select.tsx';
import { AlignControls } from './align-controls.tsx';
import { DeviationPane } from './deviation-pane.tsx';
import './compare.css';

/** By role, the object that was chosen for it. */
const chosen = createObjectSettings<NodeId>();

export default function ComparePanel(): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const assets = useSession((session) => session.assets);
  const survey = useStore(deviationStore(workbench), ({ shown }) => shown?.survey);
  const roles = useStore(chosen);
  if (nodes.length < 2)
    return (
      <Placeholder icon={GitCompareArrows}>
        Open two objects, such as a scan and its model, to align and compare them.
      </Placeholder>
    );

  // Until something is chosen, a scan is set against a mesh, and a later object against an earlier one.
  const likely = nodes.toSorted(
    (a, b) =>
      Number(b.visible) - Number(a.visible) ||
      Math.sign(assets[b.asset]?.triangles ?? 0) - Math.sign(assets[a.asset]?.triangles ?? 0),
  );
  const reference = nodes.find(({ id }) => id === (roles.reference ?? survey?.reference.id)) ?? likely[0];
  const others = likely.filter((node) => node !== reference);
  const node =
    others.find(({ id }) => id === (roles.object ?? survey?.node.id)) ??
    others.findLast(({ visible }) => visible) ??
    others[0];
  const options = nodes.map(({ id, name }) => ({ value: id, text: name }));
  const choose = (object: NodeId, fixed: NodeId): void =>
    chosen.setState(object === fixed ? { object: reference.id, reference: node.id } : { object, reference: fixed });
  const key = `${node.id} ${reference.id}`;
  return (
    <div className="compare">
      <div className="compare-setup">
        <div className="compare-objects">
          <Row label="Object">
            <Select label="Object" value={node.id} options={options} onChange={(id) => choose(id, reference.id)} />
          </Row>
          <IconButton
            icon={ArrowUpDown}
            label="Swap the object and the reference"
            onClick={() => choose(reference.id, node.id)}
          />
          <Row label="Reference">
            <Select label="Reference" value={reference.id} options={options} onChange={(id) => choose(node.id, id)} />
          </Row>
        </div>
        <UnitRow label="Unit" />
        <AlignControls key={key} node={node} reference={reference} />
      </div>
      <DeviationPane key={key} node={node} reference={reference} />
    </div>
  );
}
