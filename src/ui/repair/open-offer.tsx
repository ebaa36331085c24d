import { TriangleAlert, Wrench } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { isOpen } from '../../geometry/meshes/is-open.ts';
import type { Model } from '../../geometry/models/model.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import type { SceneNode } from '../../scene/document.ts';
import { nodeMeshes, type Scope } from '../../workbench/node-model.ts';
import { select } from '../../workbench/selection.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { followParts } from './store.ts';
import './repair.css';

const isModelOpen = onceForEach((model: Model) => isOpen(model));

/** Those of the nodes whose triangles do not close. `parts` are those of the first. */
export function useOpenNodes(nodes: readonly SceneNode[], { parts, posed }: Scope): readonly SceneNode[] {
  const [open, setOpen] = useState<readonly SceneNode[]>([]);
  useEffect(() => {
    let isWanted = true;
    const find = async (): Promise<void> => {
      const found: SceneNode[] = [];
      for (const [index, node] of nodes.entries()) {
        const model = await nodeMeshes(workbench, node, undefined, { posed, parts: index === 0 ? parts : undefined });
        if (await isModelOpen(model)) found.push(node);
        if (!isWanted) return;
      }
      setOpen(found);
    };
    // Whatever is then done with a model that cannot be read says why.
    workbench.jobs.track(find()).catch(() => undefined);
    return () => void (isWanted = false);
  }, [nodes, parts, posed]);
  return open.filter((node) => nodes.some(({ id }) => id === node.id));
}

interface OpenOfferProps {
  readonly open: readonly SceneNode[];
  /** With `parts`, there is just one object. */
  readonly scope: Scope;
  /** Completes "It is open, so". */
  readonly children: ReactNode;
}

export function OpenOffer({ open, scope, children }: OpenOfferProps): ReactNode {
  const [isBusy, start] = useAction();
  if (open.length === 0) return undefined;
  const repair = async (): Promise<void> => {
    const { repairNode } = await import('../../workbench/repair/mend.ts');
    const { selection } = workbench.session.getState();
    const results = new Map<string, string>();
    for (const { id } of open) {
      const report = await repairNode(workbench, id, scope);
      results.set(id, report.node);
      followParts(report);
    }
    if (selection.length > 1)
      select(
        workbench,
        selection.map((id) => results.get(id) ?? id),
      );
  };
  return (
    <div className="callout repair-offer">
      <TriangleAlert aria-hidden />
      <p>
        <strong>{open.length === 1 ? `${open[0].name} is open` : `${open.length} objects are open`}</strong>, so{' '}
        {children}
      </p>
      <Button icon={Wrench} disabled={isBusy} onClick={() => start(repair())}>
        {isBusy ? 'Repairing…' : 'Repair'}
      </Button>
    </div>
  );
}
