import { Video } from 'lucide-react';
import type { ReactNode } from 'react';
import { inGesture } from '../../ui/inspector/in-gesture.ts';
import { amountField, positionField, sliderField, useRotationField } from '../../ui/inspector/number-fields.ts';
import { ObjectTitle } from '../../ui/inspector/object-title.tsx';
import { workbench } from '../../ui/page-workbench.ts';
import { Button } from '../../ui/widgets/button.tsx';
import { ColorRow } from '../../ui/widgets/color-row.tsx';
import { Fields } from '../../ui/widgets/fields.tsx';
import { Row, Section } from '../../ui/widgets/section.tsx';
import { transformItem } from '../../workbench/editing/edit-node.ts';
import { LIGHT_NAMES, moveLightToCamera, setLight } from './actions.ts';
import { LIGHT_ICONS } from './icons.tsx';
import type { SceneLight } from './kind.ts';

const CONE_DEGREES = { min: 1, max: 180, step: 1 };

export default function LightInspector({ value: light }: { value: SceneLight }): ReactNode {
  const { id, kind } = light;
  const position = positionField(light.position, (to, options) =>
    transformItem(workbench, id, { position: to }, options),
  );
  const rotation = useRotationField(light.rotation, (to, options) =>
    transformItem(workbench, id, { rotation: to }, options),
  );
  const intensity = amountField('Intensity', light.intensity, (to, options) =>
    setLight(workbench, id, { intensity: to }, options),
  );
  const cone = [
    sliderField(
      'Cone',
      light.coneDegrees,
      (coneDegrees, options) => setLight(workbench, id, { coneDegrees }, options),
      CONE_DEGREES,
    ),
    sliderField('Softness', light.coneSoftness, (coneSoftness, options) =>
      setLight(workbench, id, { coneSoftness }, options),
    ),
  ];
  return (
    <>
      <ObjectTitle icon={LIGHT_ICONS[kind]} name={light.name} kind={LIGHT_NAMES[kind]}>
        <ColorRow
          label="Colour"
          value={light.color}
          onChange={inGesture('colour', (color, options) => setLight(workbench, id, { color }, options))}
        />
        <Fields fields={kind === 'spot' ? [intensity, ...cone] : [intensity]} />
        <p className="hint">It lights meshes. Splats keep the light that they were captured in.</p>
      </ObjectTitle>
      <Section title="Transform">
        <div className="transform">
          <Fields fields={kind === 'point' ? [position] : [position, rotation]} />
          <Row label="">
            <Button icon={Video} wide onClick={() => moveLightToCamera(workbench, id)}>
              Shine from the camera
            </Button>
          </Row>
        </div>
      </Section>
    </>
  );
}
