import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';

/** Long enough for a panel's code to arrive. A request that nothing answers must not take effect much later. */
const PATIENCE_MS = 10_000;

const useRequest = create<{ title?: string; at?: number }>(() => ({}));

/** Brings the section, fold or popover of this title into view, as soon as it is in the page. */
export const reveal = (title: string): void => useRequest.setState({ title, at: performance.now() });

/** Calls `show` when `reveal` asks for this title. */
export function useReveal(title: string, show: () => void): void {
  const askedAt = useRequest((request) => (request.title === title ? request.at : undefined));
  const answer = useEffectEvent(show);
  useEffect(() => {
    if (askedAt === undefined) return;
    useRequest.setState({}, true);
    if (performance.now() - askedAt < PATIENCE_MS) answer();
  }, [askedAt]);
}
