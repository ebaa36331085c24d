import { useEffect, useState } from 'react';
import { previewShare, type SharePreview } from '../../workbench/sharing/link.ts';
import type { Audience, PreparedFiles } from '../../workbench/sharing/prepare.ts';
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
  useEffect(() => {
    const leaving = new AbortController();
    const show = (preview: Preview): void => {
      if (!leaving.signal.aborted) setAnswer({ question: [scene, viewOnly, includeHidden, attempt], preview });
    };
    previewShare(workbench, { viewOnly, includeHidden, signal: leaving.signal }, known).then(
      (contents) => show({ state: 'ready', contents }),
      (error: unknown) => show({ state: 'failed', error }),
    );
    return () => leaving.abort();
  }, [scene, viewOnly, includeHidden, known, attempt]);
  const isCurrent = [scene, viewOnly, includeHidden, attempt].every((part, index) => part === answer?.question[index]);
  return answer && isCurrent ? answer.preview : { state: 'working' };
}
