import type { ReactNode } from 'react';
import type { UpAxis } from '../../geometry/models/model.ts';
import type { SceneNode } from '../../scene/document.ts';
import { upAxisOf } from '../../scene/placement.ts';
import { setUpAxis } from '../../workbench/editing/up-axis.ts';
import { frameItems } from '../../workbench/view/framing.ts';
import { workbench } from '../page-workbench.ts';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';

const UP_AXES = (['+x', '+y', '+z', '-x', '-y', '-z'] satisfies UpAxis[]).map((value) => ({
  value,
  text: value.toUpperCase().replace('-', '−'),
  name: `${value.toUpperCase()} up`,
}));

export function UpAxisRow({ node }: { node: SceneNode }): ReactNode {
  const standUp = (axis: UpAxis): void => {
    setUpAxis(workbench, node.id, axis);
    // It turns about its file's origin, which may swing it out of view.
    if (!workbench.scene.nodes.some((other) => other.id !== node.id && other.visible)) frameItems(workbench);
  };
  return (
    <fieldset className="transform" disabled={node.locked} aria-disabled={node.locked}>
      <Row label="Up axis">
        <Segmented label="Up axis" value={upAxisOf(node)} options={UP_AXES} onChange={standUp} />
      </Row>
    </fieldset>
  );
}
