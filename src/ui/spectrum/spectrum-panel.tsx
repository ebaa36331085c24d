import { Radar } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { useScene, useSceneIsEmpty } from '../stores.ts';
import { Placeholder } from '../widgets/section.tsx';
import { PictureSpectrum } from './picture-spectrum.tsx';
import { SourcePicker, useSources } from './source-picker.tsx';

const FieldSpectrum = lazy(() => import('../field/field-spectrum.tsx'));

export default function SpectrumPanel(): ReactNode {
  const empty = useSceneIsEmpty();
  const nodes = useScene(({ scene }) => scene.nodes);
  const { choices, chosen } = useSources();
  if (empty) {
    return <Placeholder icon={Radar}>Open a model or a picture to see which frequencies it holds.</Placeholder>;
  }
  const { source, text } = chosen;
  const mesh = source.kind === 'field' && nodes.find(({ id }) => id === source.node);
  if (mesh) return <FieldSpectrum node={mesh} picker={<SourcePicker />} />;
  return (
    <PictureSpectrum
      picker={<SourcePicker />}
      name={source.kind === 'texture' ? text : 'view'}
      texture={source.kind === 'texture' ? source : undefined}
      sceneHasTextures={choices.some((choice) => choice.source.kind === 'texture')}
    />
  );
}
