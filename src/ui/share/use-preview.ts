import { useEffect, useRef, useState } from 'react';
import { previewShare, type SharePreview } from '../../workbench/sharing/link.ts';
import type { PreparedFiles } from '../../workbench/sharing/packing.ts';
import type { Audience } from '../../workbench/sharing/prepare.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';

export type Preview =
  | { readonly state: 'working' }
  | { readonly state: 'ready'; readonly contents: SharePreview }
  | { readonly state: 'failed'; readonly error: unknown };

/** What a link to the scene would hold. It follows the scene, and is worked out again whenever `attempt` changes. */
export function usePreview({ viewOnly, includeHidden }: Audience, known: PreparedFiles, attempt: number): Preview {
  const scene = useScene((state) => state.scene);
  const [answer, setAnswer] = useState<{ question: readonly unknown[]; preview: Preview }>();
  const work = useRef({ leaving: new AbortController(), last: Promise.resolve() });
  useEffect(() => {
    const { leaving } = (work.current = { leaving: new AbortController(), last: Promise.resolve() });
    return () => leaving.abort();
  }, [viewOnly, includeHidden, known]);
  useEffect(() => {
    let isWanted = true;
    const { signal } = work.current.leaving;
    const show = (preview: Preview): void => {
      if (isWanted) setAnswer({ question: [scene, viewOnly, includeHidden, attempt], preview });
    };
    // Typing a title changes the scene, and must not start the levels again. So each answer waits for the one before,
    // and takes over its files.
    work.current.last = work.current.last.then(async () => {
      if (!isWanted) return;
      await previewShare(workbench, { viewOnly, includeHidden, signal }, known).then(
        (contents) => show({ state: 'ready', contents }),
        (error: unknown) => show({ state: 'failed', error }),
      );
    });
    return () => void (isWanted = false);
  }, [scene, viewOnly, includeHidden, known, attempt]);
  const isCurrent = [scene, viewOnly, includeHidden, attempt].every((part, index) => part === answer?.question[index]);
  return answer && isCurrent ? answer.preview : { state: 'working' };
}
