import type { ReactNode } from 'react';
import { chooseSource } from '../../workbench/spectrum/store.ts';
import type { SurveyedTexture } from '../../workbench/spectrum/survey.ts';
import { isOversized, sizeText } from '../../workbench/spectrum/words.ts';
import { formatBytes } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Answer } from './answer.tsx';
import { assetsKey, runSurvey, useSurvey } from './survey-store.ts';
import { Thumbnail } from './thumbnail.tsx';

/** Four bytes, and a third more for the mip levels. */
const BYTES_PER_TEXEL = 16 / 3;

/** In a narrow window it lies under the picture. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function Row({ texture }: { texture: SurveyedTexture }): ReactNode {
  const { node, index, name } = texture;
  return (
    <tr onClick={() => chooseSource(workbench, { kind: 'texture', node, index })}>
      <td className="spectrum-name">
        <button className="truncate" title={name}>
          <Thumbnail node={node} index={index} />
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
  const assets = useScene(({ scene }) => assetsKey(scene));
  const survey = useSurvey();

  if (survey.assets !== assets) {
    const button = (
      <Button
        variant="primary"
        disabled={survey.running}
        onClick={() => void workbench.jobs.alertOnFailure(runSurvey())}
      >
        {survey.running ? 'Measuring…' : 'Measure all'}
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
      <div className="spectrum-table" ref={reveal}>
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
