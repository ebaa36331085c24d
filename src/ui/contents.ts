import { Box, CircleDashed, Grip, Sparkles, Spline, type LucideIcon } from 'lucide-react';
import type { AssetInfo } from '../runtime/state.ts';
import { formatCompact } from './format.ts';

interface ContentKind {
  readonly count: 'splats' | 'triangles' | 'segments' | 'points';
  readonly heading: string;
  readonly singular: string;
  /** What an object that holds these is called. */
  readonly title: string;
  readonly icon: LucideIcon;
}

export const CONTENT_KINDS: readonly ContentKind[] = [
  { count: 'splats', heading: 'Splats', singular: 'splat', title: 'Gaussian splats', icon: Sparkles },
  { count: 'triangles', heading: 'Triangles', singular: 'triangle', title: 'Mesh', icon: Box },
  { count: 'segments', heading: 'Segments', singular: 'segment', title: 'Lines', icon: Spline },
  { count: 'points', heading: 'Points', singular: 'point', title: 'Point cloud', icon: Grip },
];

/** An asset that holds several kinds goes by the first. */
export const kindOf = (info: AssetInfo | undefined): Pick<ContentKind, 'title' | 'icon'> =>
  CONTENT_KINDS.find(({ count }) => info?.[count]) ?? { title: 'Not loaded', icon: CircleDashed };

/** Such as ["248K splats", "1.2M triangles"]. */
export function formatContents(assets: readonly AssetInfo[]): string[] {
  return CONTENT_KINDS.flatMap(({ count, singular }) => {
    const total = assets.reduce((sum, asset) => sum + asset[count], 0);
    return total === 0 ? [] : `${formatCompact(total)} ${total === 1 ? singular : count}`;
  });
}
