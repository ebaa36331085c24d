import { TriangleAlert } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import { assembledNode } from '../../runtime/node-parts.ts';
import type { AssetInfo } from '../../runtime/state.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { setLocked, setVisible, setWireframe } from '../../workbench/editing/edit-node.ts';
import { CONTENT_KINDS, kindOf } from '../contents.ts';
import { formatBytes, formatCount, formatSize } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAssetInfo, useScene } from '../stores.ts';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Callout, Facts, Section } from '../widgets/section.tsx';
import { AssemblySection } from './assembly-section.tsx';
import { MaterialSection } from './material-section.tsx';
import { ObjectTitle } from './object-title.tsx';
import { PiecesSection } from './pieces-section.tsx';
import { SimplifySection } from './simplify-section.tsx';
import { TextureSection } from './texture-section.tsx';
import { ToleranceSection } from './tolerance-section.tsx';
import { TransformSection } from './transform-section.tsx';

const PointsSection = lazy(() => import('./points-section.tsx'));
const ShrinkSection = lazy(() => import('../fit/shrink-section.tsx'));

function factsOf(node: SceneNode, whole: AssetInfo, unit: string | undefined): [string, string][] {
  const info = (node.parts && nodeInfo(workbench.runtime, assembledNode(node))) ?? whole;
  const present = CONTENT_KINDS.filter(({ count }) => info[count] > 0);
  const facts = present.map(({ heading, count }): [string, string] => [
    heading,
    `${info.isCountRough ? 'about ' : ''}${formatCount(info[count])}`,
  ]);
  if (info.splats > 0) facts.push(['SH degree', String(info.shDegree)]);
  if (info.isStreamed) facts.push(['Detail', 'Streamed by view']);
  const size = bounds.ownSize(info.fullBounds ?? info.bounds, worldFromModel(node));
  facts.push(['Size', formatSize(size, unit)]);
  // Most of a streamed object's files may never be fetched.
  return info.isStreamed ? facts : [...facts, ['File', formatBytes(info.fileBytes)]];
}

export function ObjectInspector({ node }: { node: SceneNode }): ReactNode {
  const info = useAssetInfo(node);
  const { icon, title } = kindOf(info);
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
  return (
    <>
      <ObjectTitle icon={icon} name={node.name} kind={title}>
        {info && <Facts facts={factsOf(node, info, unit)} />}
      </ObjectTitle>
      <AssemblySection node={node} />
      <TransformSection node={node} info={info} />
      <Section title="Display">
        <Fields fields={display} />
      </Section>
      {info?.pointContents && (
        <OnDemand>
          <PointsSection node={node} contents={info.pointContents} />
        </OnDemand>
      )}
      {info && info.textures.length > 0 && <TextureSection node={node.id} count={info.textures.length} />}
      {info?.tolerance && <ToleranceSection node={node} tolerance={info.tolerance} />}
      <MaterialSection nodes={[node]} />
      {info && info.triangles > 1 && <PiecesSection node={node} />}
      {info && <SimplifySection key={info.triangles} node={node} triangles={info.triangles} />}
      {info && info.splats > 1 && (
        <OnDemand>
          <ShrinkSection node={node} info={info} />
        </OnDemand>
      )}
      {info && info.warnings.length > 0 && (
        <Section title="Warnings">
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
