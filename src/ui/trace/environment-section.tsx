import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { setEnvironment } from '../../workbench/view/environment.ts';
import { chooseFiles } from '../files/file-input.tsx';
import { sliderField } from '../inspector/number-fields.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Section } from '../widgets/section.tsx';

export default function EnvironmentSection(): ReactNode {
  const environment = useScene(({ scene }) => scene.environment);
  if (!environment) {
    return (
      <Section title="Environment">
        <Button wide onClick={() => chooseFiles('files')}>
          Light with an .hdr or .exr file…
        </Button>
      </Section>
    );
  }
  const slider = (
    label: string,
    name: 'rotationDegrees' | 'intensity',
    min: number,
    max: number,
    step: number,
  ): Field =>
    sliderField(label, environment[name], (value, options) => setEnvironment(workbench, { [name]: value }, options), {
      min: Math.min(min, environment[name]),
      max: Math.max(max, environment[name]),
      step,
    });
  const fields: Field[] = [
    slider('Rotation', 'rotationDegrees', -180, 180, 1),
    slider('Intensity', 'intensity', 0, 8, 0.01),
    {
      kind: 'switch',
      label: 'Backdrop',
      value: environment.backdrop,
      onChange: (backdrop) => setEnvironment(workbench, { backdrop }),
    },
  ];
  const remove = (
    <IconButton icon={Trash2} label="Remove the environment" onClick={() => setEnvironment(workbench, null)} />
  );
  return (
    <Section title="Environment" action={remove}>
      <Facts facts={[['Panorama', environment.name]]} />
      <Fields fields={fields} />
    </Section>
  );
}
