import type { ReactNode } from 'react';
import { create } from 'zustand';
import { chooseSource } from '../../workbench/spectrum/store.ts';
import { surveyTextures, type SurveyedTexture } from '../../workbench/spectrum/survey.ts';
import { isOversized, sizeText } from '../../workbench/spectrum/words.ts';
import { formatBytes } from '../format.ts';
import { useScene } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Answer } from './answer.tsx';

/** Four bytes, and a third more for the mip levels. */
const BYTES_PER_TEXEL = 16 / 3;

/** A survey takes a while, so it is kept for as long as the scene has the same assets. */
const useSurvey = create<{ readonly assets?: string; readonly textures: readonly SurveyedTexture[] }>(() => ({
  textures: [],
}));

function Row({ texture }: { texture: SurveyedTexture }): ReactNode {
  const { node, index, name } = texture;
  return (
    <tr onClick={() => chooseSource({ kind: 'texture', node, index })}>
      <td className="spectrum-name">
        <button className="truncate" title={name}>
          {name}
        </button>
      </td>
      {'failure' in texture ? (
        <td colSpan={2} title={texture.failure}>
          Not measured
        </td>
      ) : (
        <>
          <td>{sizeText(texture)}</td>
          <td data-oversized={isOversized(texture) || undefined}>
            {isOversized(texture) ? sizeText(texture.needs) : 'All of it'}
          </td>
        </>
      )}
    </tr>
  );
}

export function SurveyPane(): ReactNode {
  const assets = useScene(({ scene }) => scene.nodes.map(({ id, asset }) => id + asset).join());
  const survey = useSurvey();
  const [busy, start] = useAction();

  const measure = (): void => start(surveyTextures().then((textures) => useSurvey.setState({ assets, textures })));

  if (survey.assets !== assets) {
    const button = (
      <Button variant="primary" disabled={busy} onClick={measure}>
        Measure all
      </Button>
    );
    return (
      <Answer headline="Which textures are larger than they need be?" action={button}>
        Each is measured for the finest detail that it holds.
      </Answer>
    );
  }
  const { textures } = survey;
  const oversized = textures.flatMap((texture) => ('failure' in texture || !isOversized(texture) ? [] : texture));
  const spare = oversized.reduce(
    (sum, { width, height, needs }) => sum + width * height - needs.width * needs.height,
    0,
  );
  return (
    <>
      <Answer
        headline={`${oversized.length} of ${textures.filter((texture) => 'needs' in texture).length} could be smaller`}
      >
        {oversized.length > 0
          ? `At the size that their content needs, they would free ${formatBytes(BYTES_PER_TEXEL * spare)} of GPU memory.`
          : 'Each would lose detail at half its size.'}
      </Answer>
      <div className="spectrum-table">
        <table>
          <thead>
            <tr>
              <th>Texture</th>
              <th>Size</th>
              <th>Needs</th>
            </tr>
          </thead>
          <tbody>
            {textures.map((texture) => (
              <Row key={`${texture.node} ${texture.index}`} texture={texture} />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
