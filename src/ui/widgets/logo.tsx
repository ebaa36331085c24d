import type { ReactNode } from 'react';

/** Four tiles of a mosaic, one a splat and one a triangle. The page's icon is the one drawing of it. */
export function Logo({ sizePx }: { sizePx: number }): ReactNode {
  return <img src={`${import.meta.env.BASE_URL}favicon.svg`} width={sizePx} height={sizePx} alt="" draggable={false} />;
}
