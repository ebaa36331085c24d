import { Info } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';
import type { SceneNode } from '../../scene/document.ts';
import { simplifyNode } from '../../workbench/repair/simplify.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Callout, Section } from '../widgets/section.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';

const percentText = (percent: number): string => `${Number(percent.toFixed(1))}%`;

export function SimplifySection({ node, triangles }: { node: SceneNode; triangles: number }): ReactNode {
  const { min } = REMESH_RANGES.faces;
  const [faces, setFaces] = useState(Math.max(min, Math.floor(triangles / 2)));
  const [busy, start] = useAction();
  if (triangles <= min) return null;

  const asked = node.recipe?.operation === 'simplify' && node.recipe.parameters.faces;
  const run = (): void => start(simplifyNode(workbench, node.id, { faces }));
  return (
    <Section title="Simplify">
      {typeof asked === 'number' && triangles > asked && (
        <Callout icon={Info}>
          Its borders and seams kept it above {formatCount(asked)} triangles. A remesh can go lower.
        </Callout>
      )}
      <div className="simplify-count">
        <Fields
          fields={[{ kind: 'slider', label: 'Faces', value: faces, min, max: triangles, step: 1, onChange: setFaces }]}
        />
      </div>
      <Tooltip text="Keeps its textures, materials and borders">
        <Button wide disabled={busy} onClick={run}>
          {`Simplify to ${percentText((100 * faces) / triangles)}`}
        </Button>
      </Tooltip>
    </Section>
  );
}
