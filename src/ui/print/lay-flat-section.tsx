import { ArrowDownToLine } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { layFlat } from '../../workbench/print/lay-flat.ts';
import { workbench } from '../page-workbench.ts';
import { SurfaceClicks } from '../repair/surface-clicks.tsx';
import { Button } from '../widgets/button.tsx';
import { Section } from '../widgets/section.tsx';

interface LayFlatProps extends Scope {
  readonly node: SceneNode;
  /** Whether the next click chooses the face. */
  readonly isOn: boolean;
  readonly onSwitch: (isOn: boolean) => void;
}

export function LayFlatSection({ node, parts, isOn, onSwitch }: LayFlatProps): ReactNode {
  const lay = (point: Vec3): void => {
    onSwitch(false);
    void workbench.jobs.alertOnFailure(layFlat(workbench, node.id, point, { parts }));
  };
  return (
    <Section title="Orientation">
      <div className="button-row repair-toggles">
        <Button wide icon={ArrowDownToLine} aria-pressed={isOn} disabled={node.locked} onClick={() => onSwitch(!isOn)}>
          Lay flat on a face
        </Button>
      </div>
      {isOn && (
        <SurfaceClicks id={node.id} onClick={lay} onLeave={() => onSwitch(false)}>
          Click the face that is to lie on the bed.
        </SurfaceClicks>
      )}
    </Section>
  );
}
