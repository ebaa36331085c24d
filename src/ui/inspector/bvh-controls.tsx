import { useEffect, type ReactNode } from 'react';
import type { Quality } from '../../geometry/rays/bvh-quality.ts';
import type { BvhLines } from '../../runtime/state.ts';
import { setBvhView } from '../../workbench/rays/bvh.ts';
import { formatBytes, formatCount, formatMilliseconds } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useSelectedNode, useSession } from '../stores.ts';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Fold } from '../widgets/section.tsx';

function describeLevel({ boxes, total, levels }: BvhLines, subject: string): string {
  if (levels === 0) return 'Nothing is visible.';
  const count = boxes < total ? `${formatCount(boxes)} of the ${formatCount(total)}` : formatCount(total);
  return `${count} ${total === 1 ? 'box' : 'boxes'} at this level of ${subject}.`;
}

const setLevel = (bvhLevel: number | undefined): void => workbench.session.setState({ bvhLevel });

const QUALITY_OPTIONS: readonly { value: Quality; text: string }[] = [
  { value: 'fast', text: 'Fast' },
  { value: 'balanced', text: 'Balanced' },
  { value: 'high', text: 'High' },
];

function Statistics(): ReactNode {
  const stats = useSession((session) => session.bvhStats);
  if (!stats?.elements) return <p className="hint">Splats join the tree while its boxes or its heat map are shown.</p>;
  return (
    <Facts
      facts={[
        ['Instances', formatCount(stats.instances)],
        ['Elements', formatCount(stats.elements)],
        ['Nodes', formatCount(stats.nodes)],
        ['Depth', formatCount(stats.depth)],
        ['SAH cost', stats.cost.toFixed(1)],
        ['Memory', formatBytes(stats.bytes)],
        ['Per element', `${(stats.bytes / stats.elements).toFixed(1)} bytes`],
        ['Last build', formatMilliseconds(stats.buildMs)],
        ['Refits', formatCount(stats.refits)],
      ]}
    />
  );
}

export function BvhControls(): ReactNode {
  const costMap = useSession(({ bvhView }) => bvhView.costMap);
  const quality = useSession(({ bvhView }) => bvhView.quality);
  const level = useSession((session) => session.bvhLevel);
  const lines = useSession((session) => session.bvhLines);
  const node = useSelectedNode();
  const subject = node?.visible ? node.name : 'the scene';
  // The next object's tree may be shallower than the last one's.
  useEffect(() => {
    if (level !== undefined && lines && lines.levels > 0 && level >= lines.levels) setLevel(lines.levels - 1);
  }, [level, lines]);
  const show: Field = {
    kind: 'switch',
    label: 'Show boxes',
    value: level !== undefined,
    onChange: (on) => setLevel(on ? 0 : undefined),
  };
  const tree: Field[] = [
    {
      kind: 'choice',
      label: 'Tree quality',
      value: quality,
      options: QUALITY_OPTIONS,
      onChange: (value) => setBvhView(workbench, { quality: value as Quality }),
    },
    { kind: 'switch', label: 'Ray cost map', value: costMap, onChange: (on) => setBvhView(workbench, { costMap: on }) },
  ];
  const shown = level !== undefined && lines !== undefined;
  return (
    <>
      <Fields fields={[...tree, show]} />
      {shown && lines.levels > 1 && (
        <Fields
          fields={[
            {
              kind: 'slider',
              label: 'Level',
              value: level,
              min: 0,
              max: lines.levels - 1,
              step: 1,
              onChange: setLevel,
            },
          ]}
        />
      )}
      {shown && <p className="hint">{describeLevel(lines, subject)}</p>}
      <Fold title="Tree statistics">
        <Statistics />
      </Fold>
    </>
  );
}
