import { useEffect, useEffectEvent, useState } from 'react';
import type { SceneNode } from '../../scene/document.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { measureSources, type SourceSize } from '../../workbench/repair/remesh.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';

/** Undefined until they are measured. What cannot be measured stays so, and a run says why. */
export function useSourceSize(sources: readonly SceneNode[], scope: Scope): SourceSize | undefined {
  const [{ id }] = sources;
  const seconds = useSession(({ playing, timeline }) => (playing ? undefined : timeline?.seconds));
  const key = JSON.stringify([sources.map((node) => ({ ...node, visible: undefined })), scope, seconds]);
  const [measured, setMeasured] = useState<{ id: string; size: SourceSize }>();
  const measure = useEffectEvent(() => measureSources(workbench, sources, scope));
  useEffect(() => {
    let isWanted = true;
    workbench.jobs.track(measure()).then(
      (size) => isWanted && setMeasured({ id, size }),
      () => {},
    );
    return () => void (isWanted = false);
  }, [id, key]);
  return measured?.id === id ? measured.size : undefined;
}
