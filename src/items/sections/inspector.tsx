import { FlipHorizontal2, Slice } from 'lucide-react';
import type { ReactNode } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { formatNumber } from '../../ui/format.ts';
import { inGesture } from '../../ui/inspector/in-gesture.ts';
import { isCoordinate, positionField, sliderField } from '../../ui/inspector/number-fields.ts';
import { ObjectTitle } from '../../ui/inspector/object-title.tsx';
import { workbench } from '../../ui/page-workbench.ts';
import { useSceneHasSplats } from '../../ui/stores.ts';
import { Button } from '../../ui/widgets/button.tsx';
import type { Field } from '../../ui/widgets/field-binding.ts';
import { Fields } from '../../ui/widgets/fields.tsx';
import { Row, Section } from '../../ui/widgets/section.tsx';
import { Segmented } from '../../ui/widgets/segmented.tsx';
import { boundsCutBy, setSection } from './actions.ts';
import type { Section as Plane } from './kind.ts';

const AXES = { X: [1, 0, 0], Y: [0, 1, 0], Z: [0, 0, 1] } as const;
const AXIS_OPTIONS = (['X', 'Y', 'Z'] as const).map((value) => ({ value, text: value, name: `Across ${value}` }));

/** Slides the plane along its normal, from where it cuts nothing to where it cuts all. */
function depthField({ id, point, normal, sparesSplats }: Plane): Field {
  const box = boundsCutBy(workbench, { sparesSplats });
  const heights = bounds.isEmpty(box)
    ? [0]
    : bounds.corners(box).map((corner) => vec3.dot(vec3.subtract(corner, point), normal));
  const [top, span] = [Math.max(...heights), Math.max(...heights) - Math.min(...heights) || 1];
  return sliderField(
    'Cut away, %',
    clamp(Math.round((1000 * top) / span) / 10, 0, 100),
    (percent, options) =>
      setSection(workbench, id, { point: vec3.add(point, vec3.scale(normal, top - (span * percent) / 100)) }, options),
    { min: 0, max: 100, step: 0.1 },
  );
}

export default function SectionInspector({ value: plane }: { value: Plane }): ReactNode {
  const { id, normal } = plane;
  const hasSplats = useSceneHasSplats();
  const switches: Field[] = [
    {
      kind: 'switch',
      label: 'Cuts',
      value: plane.enabled,
      onChange: (enabled) => setSection(workbench, id, { enabled }),
    },
    {
      kind: 'switch',
      label: 'Cap meshes',
      value: plane.capped,
      onChange: (capped) => setSection(workbench, id, { capped }),
    },
  ];
  if (hasSplats) {
    const onChange = (cuts: boolean): void => setSection(workbench, id, { sparesSplats: !cuts || undefined });
    switches.push({ kind: 'switch', label: 'Cut splats', value: !plane.sparesSplats, onChange });
  }
  const direction: Field = {
    kind: 'vector',
    label: 'Normal',
    value: normal,
    format: formatNumber,
    perPixel: 0.005,
    accepts: isCoordinate,
    onChange: inGesture('normal', (to, options) =>
      setSection(workbench, id, { normal: vec3.length(to) > 0 ? to : normal }, options),
    ),
  };
  return (
    <>
      <ObjectTitle icon={Slice} name={plane.name} kind="Section plane">
        <Fields fields={[depthField(plane), ...switches]} />
      </ObjectTitle>
      <Section title="Transform">
        <div className="transform">
          <Fields
            fields={[
              positionField(plane.point, (point, options) => setSection(workbench, id, { point }, options)),
              direction,
            ]}
          />
          <Row label="Across">
            <Segmented
              label="Across"
              value={AXIS_OPTIONS.find((_, axis) => Math.abs(normal[axis]) > 1 - 1e-9)?.value}
              options={AXIS_OPTIONS}
              onChange={(axis) => setSection(workbench, id, { normal: AXES[axis] })}
            />
          </Row>
          <Row label="">
            <Button
              icon={FlipHorizontal2}
              wide
              onClick={() => setSection(workbench, id, { normal: vec3.scale(normal, -1) })}
            >
              Cut the other side
            </Button>
          </Row>
        </div>
      </Section>
    </>
  );
}
