import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { NodeId } from '../../scene/document.ts';
import { sourcesOf } from '../../workbench/repair/sources.ts';
import { endComparison, repairStore, type ComparisonView } from '../../workbench/repair/store.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { Segmented } from '../widgets/segmented.tsx';

const CHOICES: readonly { value: ComparisonView | 'off'; text: string }[] = [
  { value: 'off', text: 'Result' },
  { value: 'wipe', text: 'Wipe' },
  { value: 'deviation', text: 'Deviation' },
];

/** How to show a result against its source. Any other node gets nothing. */
export function CompareControls({ id }: { id: NodeId }): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const assets = useSession((session) => session.assets);
  const view = useStore(repairStore(workbench), ({ comparison }) =>
    comparison?.node === id ? comparison.view : 'off',
  );
  const result = nodes.find((node) => node.id === id && node.visible);
  const sources = result ? sourcesOf(workbench, result, nodes).map(({ asset }) => assets[asset]) : [];
  if (sources.length === 0 || sources.some((info) => info?.splats > 0)) return null;
  const measurable = sources.some((info) => info?.triangles !== 0);
  const choose = (next: ComparisonView | 'off'): void => {
    if (next === view) return;
    if (next === 'off') endComparison(workbench);
    else
      void workbench.jobs.alertOnFailure(
        import('../../workbench/repair/compare.ts').then(({ compare }) => compare(workbench, id, next)),
      );
  };
  const options = CHOICES.filter(({ value }) => measurable || value !== 'deviation');
  return <Segmented label="Compare with the source" value={view} options={options} onChange={choose} />;
}
