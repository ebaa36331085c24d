import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { AliasingReport } from './aliasing.ts';
import type { SpectrumReading } from './store.ts';

type TextureSizes = NonNullable<SpectrumReading['texture']>;

export interface Finding {
  readonly headline: string;
  readonly detail: string;
}

export const sizeText = ({ width, height }: Size): string => `${width} × ${height}`;

/** Half the size is the next that a texture is usually given, and the estimate is good to about a quarter. */
export const isOversized = ({ needs }: TextureSizes): boolean => needs.frequency <= 0.3;

export function describeResolution(texture: TextureSizes): Finding {
  const { needs } = texture;
  if (needs.frequency === 0) {
    return { headline: 'It is nearly flat', detail: `Its ${sizeText(texture)} pixels hold no detail in brightness.` };
  }
  const finest = `Its detail ends at waves of ${Number((1 / needs.frequency).toPrecision(2))} px`;
  if (!isOversized(texture)) {
    return { headline: `It needs its ${sizeText(texture)}`, detail: `${finest}, so halving it would lose some.` };
  }
  const spare = Math.min(99, Math.round(100 * (1 - (2 * needs.frequency) ** 2)));
  const cause = needs.enlarged
    ? 'It bears the marks of being enlarged from that size'
    : `${finest}, as in a soft picture`;
  return {
    headline: `It is really ${needs.enlarged ? '' : 'about '}${sizeText(needs)}`,
    detail: `${cause}. Of its ${sizeText(texture)} pixels, ${spare}% add little.`,
  };
}

export function describeAliasing({ verdict, share, levels, factor }: AliasingReport): Finding {
  const headlines = { none: 'It hardly aliases', slight: 'It aliases a little', strong: 'It aliases strongly' };
  const found = `Against a frame drawn ${factor} times larger, ${Math.round(100 * share)}% of the detail is false, by ${levels.toFixed(1)} grey levels on average.`;
  const effects = { none: '', slight: ' Fine edges may crawl.', strong: ' Expect shimmer or moiré.' };
  return { headline: headlines[verdict], detail: found + effects[verdict] };
}
