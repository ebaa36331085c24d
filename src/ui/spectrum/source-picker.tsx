import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { chooseSource, spectrumStore, type SpectrumSource } from '../../workbench/spectrum/store.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { Select } from '../widgets/select.tsx';

export interface SourceChoice {
  readonly source: SpectrumSource;
  readonly text: string;
  readonly group?: string;
}

export const keyOf = (source: SpectrumSource): string => JSON.stringify(source, ['kind', 'node', 'index']);

/** All that the scene offers, and the one in use: the viewport, while the chosen one is not in the scene. */
export function useSources(): { choices: SourceChoice[]; chosen: SourceChoice } {
  const nodes = useScene(({ scene }) => scene.nodes);
  const assets = useSession((session) => session.assets);
  const wanted = keyOf(useStore(spectrumStore(workbench), (state) => state.source));
  const choices: SourceChoice[] = [
    { source: { kind: 'viewport' }, text: 'The live view' },
    ...nodes.flatMap(({ id, name, asset }) =>
      (assets[asset]?.textures ?? []).map((text, index): SourceChoice => ({
        source: { kind: 'texture', node: id, index },
        text,
        group: text === name ? 'Pictures' : `Textures of ${name}`,
      })),
    ),
    ...nodes
      .filter(({ asset }) => assets[asset]?.triangles > 0)
      .map(({ id, name }): SourceChoice => ({
        source: { kind: 'field', node: id },
        text: `Shape of ${name}`,
        group: 'Distance fields',
      })),
  ];
  return { choices, chosen: choices.find(({ source }) => keyOf(source) === wanted) ?? choices[0] };
}

export function SourcePicker(): ReactNode {
  const { choices, chosen } = useSources();
  return (
    <div className="spectrum-source">
      <Select
        label="Source"
        value={keyOf(chosen.source)}
        options={choices.map(({ source, text, group }) => ({ value: keyOf(source), text, group }))}
        onChange={(key) => chooseSource(workbench, choices.find(({ source }) => keyOf(source) === key)!.source)}
      />
    </div>
  );
}
