import { Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSceneIsEmpty } from '../stores.ts';
import { Placeholder } from '../widgets/section.tsx';
import { PictureSpectrum } from './picture-spectrum.tsx';
import { SourcePicker, useSources } from './source-picker.tsx';

export default function SpectrumPanel(): ReactNode {
  const empty = useSceneIsEmpty();
  const { choices, chosen } = useSources();
  if (empty) {
    return <Placeholder icon={Radar}>Open a model or a picture to see which frequencies it holds.</Placeholder>;
  }
  const { source, text } = chosen;
  return (
    <PictureSpectrum
      picker={<SourcePicker />}
      name={source.kind === 'texture' ? text : 'view'}
      texture={source.kind === 'texture' ? source : undefined}
      sceneHasTextures={choices.some((choice) => choice.source.kind === 'texture')}
    />
  );
}
