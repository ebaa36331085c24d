import { TriangleAlert } from 'lucide-react';
import { Fragment, lazy, type ReactNode } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import { assembledNode } from '../../runtime/node-parts.ts';
import type { AssetInfo } from '../../runtime/state.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { setLocked, setVisible, setWireframe } from '../../workbench/editing/edit-node.ts';
import { CONTENT_KINDS } from '../contents.ts';
import { formatBytes, formatCount, formatSize } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAssetInfo, useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { reveal } from '../widgets/reveal.ts';
import { Callout, Facts, Section } from '../widgets/section.tsx';
import { Actions } from './actions.tsx';
import { AssemblySection } from './assembly-section.tsx';
import { MaterialSection } from './material-section.tsx';
import { objectKindOf, type SectionName } from './object-kinds.ts';
import { ObjectTitle } from './object-title.tsx';
import { PiecesSection } from './pieces-section.tsx';
import { SimplifySection } from './simplify-section.tsx';
import { TextureSection } from './texture-section.tsx';
import { ToleranceSection } from './tolerance-section.tsx';
import { TransformSection } from './transform-section.tsx';
import { UpAxisRow } from './up-axis-row.tsx';

const PointsSection = lazy(() => import('./points-section.tsx'));
const ShrinkSection = lazy(() => import('../fit/shrink-section.tsx'));

function factsOf(info: AssetInfo, { fileBytes }: AssetInfo): [string, string][] {
  const present = CONTENT_KINDS.filter(({ count }) => info[count] > 0);
  const facts = present.map(({ heading, count }): [string, string] => [
    heading,
    `${info.isCountRough ? 'about ' : ''}${formatCount(info[count])}`,
  ]);
  if (info.splats > 0) facts.push(['SH degree', String(info.shDegree)]);
  // Most of a streamed object's files may never be fetched.
  return [...facts, info.isStreamed ? ['Detail', 'Streamed by view'] : ['File', formatBytes(fileBytes)]];
}

export function ObjectInspector({ node }: { node: SceneNode }): ReactNode {
  const info = useAssetInfo(node);
  const { icon, title, actions, leading } = objectKindOf(node, info);
  const unit = useScene(({ scene }) => scene.unit);
  const wireframe: Field = {
    kind: 'switch',
    label: 'Wireframe',
    value: node.wireframe,
    onChange: (on) => setWireframe(workbench, node.id, on),
  };
  const display: Field[] = [
    { kind: 'switch', label: 'Visible', value: node.visible, onChange: (on) => setVisible(workbench, node.id, on) },
    {
      kind: 'switch',
      label: 'Locked',
      value: node.locked ?? false,
      onChange: (on) => setLocked(workbench, node.id, on),
    },
    ...(info?.triangles ? [wireframe] : []),
  ];
  const assembled = (node.parts && nodeInfo(workbench.runtime, assembledNode(node))) ?? info;
  const size = assembled && bounds.ownSize(assembled.fullBounds ?? assembled.bounds, worldFromModel(node));
  // In the order of those that the object's kind does not lead with.
  const sections: Record<SectionName, ReactNode> = {
    parts: <AssemblySection node={node} />,
    transform: <TransformSection node={node} info={info} />,
    points: info?.pointContents && (
      <OnDemand>
        <PointsSection node={node} contents={info.pointContents} />
      </OnDemand>
    ),
    surfaces: info?.tolerance && <ToleranceSection node={node} tolerance={info.tolerance} />,
    material: <MaterialSection nodes={[node]} />,
    simplify: info && <SimplifySection key={info.triangles} node={node} triangles={info.triangles} />,
    shrink: info && info.splats > 1 && (
      <OnDemand>
        <ShrinkSection node={node} info={info} />
      </OnDemand>
    ),
  };
  return (
    <>
      <ObjectTitle icon={icon} name={node.name} kind={size ? `${title} · ${formatSize(size, unit)}` : title}>
        <Actions commands={actions} />
        <UpAxisRow node={node} />
        {info && info.warnings.length > 0 && (
          <Button variant="ghost" icon={TriangleAlert} data-warning onClick={() => reveal('Contents')}>
            {info.warnings.length === 1 ? '1 warning' : `${info.warnings.length} warnings`}
          </Button>
        )}
      </ObjectTitle>
      {[...new Set([...leading, ...(Object.keys(sections) as SectionName[])])].map((name) => (
        <Fragment key={name}>{sections[name]}</Fragment>
      ))}
      <Section title="Display">
        <Fields fields={display} />
      </Section>
      {info && info.textures.length > 0 && <TextureSection count={info.textures.length} />}
      {info && info.triangles > 1 && <PiecesSection node={node} />}
      {info && assembled && (
        <Section title="Contents">
          <Facts facts={factsOf(assembled, info)} />
          {info.warnings.map((warning, index) => (
            <Callout key={index} icon={TriangleAlert}>
              {warning}
            </Callout>
          ))}
        </Section>
      )}
    </>
  );
}
