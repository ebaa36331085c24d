import type { ReactNode } from 'react';
import { cssColor } from '../../geometry/compare/deviation-colors.ts';
import {
  canColor,
  describeClass,
  lookOf,
  POINT_COLORINGS,
  type PointColoring,
} from '../../geometry/points/point-look.ts';
import type { PointContents } from '../../geometry/points/point-contents.ts';
import type { SceneNode } from '../../scene/document.ts';
import { setPointLook } from '../../workbench/editing/point-look.ts';
import { workbench } from '../page-workbench.ts';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';

const NAMES: Record<PointColoring, string> = { rgb: 'RGB', height: 'Height', intensity: 'Intensity', class: 'Class' };

export default function PointsSection({ node, contents }: { node: SceneNode; contents: PointContents }): ReactNode {
  const { coloring, eyeDome } = lookOf(contents, node.points);
  const options = POINT_COLORINGS.filter((each) => canColor(contents, each)).map((value) => ({
    value,
    text: value === 'rgb' && !contents.colors ? 'One colour' : NAMES[value],
  }));
  return (
    <Section title="Points">
      <Fields
        fields={[
          {
            kind: 'choice',
            label: 'Colour by',
            value: coloring,
            options,
            onChange: (next) => setPointLook(workbench, node.id, { coloring: next as PointColoring }),
          },
          {
            kind: 'switch',
            label: 'Eye-dome',
            value: eyeDome,
            onChange: (on) => setPointLook(workbench, node.id, { eyeDome: on }),
          },
        ]}
      />
      {coloring === 'class' && (
        <ul className="point-classes hint" aria-label="Classes">
          {contents.classes?.map(describeClass).map(({ name, color }) => (
            <li key={name}>
              <span style={{ background: cssColor(color) }} />
              {name}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
