import { Scissors } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SceneNode } from '../../scene/document.ts';
import { planePainter } from '../../viewport/cut-plane.ts';
import { loadedNodeModel } from '../../workbench/node-model.ts';
import type { PrintOptions } from '../../workbench/print/scale.ts';
import { boundsAlong, cutNode } from '../../workbench/print/shape.ts';
import { select } from '../../workbench/selection.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { SurfaceClicks } from '../repair/surface-clicks.tsx';
import { useScene } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Row, Section } from '../widgets/section.tsx';
import { Select } from '../widgets/select.tsx';

const SIDES: readonly { value: string; text: string; normal: Vec3; point?: Vec3 }[] = [
  { value: 'height', text: 'Height', normal: [0, 1, 0] },
  { value: 'width', text: 'Width', normal: [1, 0, 0] },
  { value: 'depth', text: 'Depth', normal: [0, 0, -1] },
];

interface CutProps {
  readonly node: SceneNode;
  readonly options: PrintOptions & { readonly millimetresPerUnit: number };
  readonly isOpen: boolean;
  /** Whether the plane is being placed. */
  readonly isOn: boolean;
  readonly onSwitch: (isOn: boolean) => void;
}

function PlaneControls({ node, options, onSwitch }: CutProps): ReactNode {
  const [isBusy, start] = useAction();
  const sections = useScene(({ scene }) => scene.sections);
  const planes = useMemo(
    () => [
      ...SIDES,
      ...sections.map(({ id, name, normal, point }) => ({
        value: id,
        text: name,
        normal: vec3.normalize(normal),
        point,
      })),
    ],
    [sections],
  );
  const [chosen, setChosen] = useState<{ value: string; share?: number }>(SIDES[0]);
  const { value, normal, point } = useMemo(
    () => planes.find((each) => each.value === chosen.value) ?? planes[0],
    [planes, chosen.value],
  );
  const { parts, millimetresPerUnit } = options;
  const box = useMemo(() => {
    const model = loadedNodeModel(workbench, node, { parts });
    return model && boundsAlong(node, model, normal);
  }, [node, parts, normal]);
  const [low, reach] = box ? [box.min[1], box.max[1] - box.min[1]] : [0, 0];
  const shareAt = (place: Vec3): number => (vec3.dot(place, normal) - low) / reach;
  const share = chosen.share ?? (point ? shareAt(point) : 0.5);
  const paint = useMemo(() => box && planePainter(normal, box, low + share * reach), [normal, box, low, share, reach]);
  const length = reach * millimetresPerUnit;
  if (!(length > 0)) return <p className="hint">It has no extent to cut across.</p>;
  const field: Field = {
    kind: 'slider',
    label: 'At, mm',
    value: share * length,
    min: 0,
    max: length,
    step: 10 ** Math.floor(Math.log10(length / 2000)),
    format: formatNumber,
    onChange: (at) => setChosen({ value, share: at / length }),
  };
  const cut = async (): Promise<void> => {
    const [half] = await cutNode(workbench, node.id, { ...options, normal, at: share * length });
    onSwitch(false);
    select(workbench, [half.node]);
  };
  return (
    <>
      <Row label="Across">
        <Select label="Cut across" value={value} options={planes} onChange={(other) => setChosen({ value: other })} />
      </Row>
      <Fields key={length} fields={[field]} />
      <SurfaceClicks
        id={node.id}
        paint={paint}
        onClick={(place) => setChosen({ value, share: shareAt(place) })}
        onLeave={() => onSwitch(false)}
      >
        Or click where it should pass. For a slanted cut, add a section plane and choose that.
      </SurfaceClicks>
      <Button variant="primary" wide disabled={isBusy} onClick={() => start(cut())}>
        Cut in two
      </Button>
    </>
  );
}

export function CutSection(props: CutProps): ReactNode {
  const { isOpen, isOn, onSwitch } = props;
  return (
    <Section title="Cut">
      <div className="button-row repair-toggles">
        <Button wide icon={Scissors} aria-pressed={isOn && !isOpen} disabled={isOpen} onClick={() => onSwitch(!isOn)}>
          Cut by a plane
        </Button>
      </div>
      {isOn && !isOpen && <PlaneControls {...props} />}
    </Section>
  );
}
