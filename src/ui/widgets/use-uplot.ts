import { useEffect, useEffectEvent, useRef, type RefObject } from 'react';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { token, useTheme } from '../theme/theme.ts';

export const plotAxis = (): UPlot.Axis => ({
  stroke: token('--text-faint'),
  font: `${token('--size-small')} ${token('--font')}`,
  grid: { stroke: token('--border'), width: 1 },
  ticks: { show: false },
  filter: (_, ticks) => ticks,
});

/** A plot of `data` that fills the element given `host`. It is made anew when the theme or `style` changes. */
export function useUPlot(
  options: () => UPlot.Options,
  data: UPlot.AlignedData,
  style: string,
): { host: RefObject<HTMLDivElement | null>; plot: RefObject<UPlot | undefined> } {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(undefined);
  const theme = useTheme();
  const create = useEffectEvent(() => new UPlot(options(), data, host.current!));

  useEffect(() => {
    const created = (plot.current = create());
    const observer = new ResizeObserver(([{ contentRect }]) =>
      created.setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    observer.observe(host.current!);
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [theme, style]);

  useEffect(() => plot.current!.setData(data));
  return { host, plot };
}
