import { useEffect, useState, type ReactNode } from 'react';
import { formatDeviation, formatPercent } from '../../geometry/compare/deviation-facts.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SceneNode } from '../../scene/document.ts';
import { PAIR_COLORS, pairTool } from '../../viewport/compare-tools.ts';
import { takePointer } from '../../viewport/store.ts';
import { align, type AlignOptions, type AlignReport } from '../../workbench/compare/align.ts';
import { endDeviation } from '../../workbench/compare/store.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useEscape } from '../stage/use-escape.ts';
import { useScene } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';

interface Objects {
  readonly node: SceneNode;
  readonly reference: SceneNode;
}

interface PairPickerProps extends Objects {
  readonly onDone: (pairs: AlignOptions['from']) => void;
  readonly onCancel: () => void;
}

/** Takes the viewport's clicks until it has three pairs. Escape takes the last point back. */
function PairPicker({ node, reference, onDone, onCancel }: PairPickerProps): ReactNode {
  const [points, setPoints] = useState<readonly Vec3[]>([]);
  const wanted = points.length % 2 === 0 ? node : reference;
  useEscape(() => (points.length > 0 ? setPoints(points.slice(0, -1)) : onCancel()));
  useEffect(() => {
    const tool = pairTool(workbench, points, (hit) => {
      if (hit.node !== wanted.id) return;
      const all = [...points, hit.point];
      if (all.length < 2 * PAIR_COLORS.length) setPoints(all);
      else onDone(PAIR_COLORS.map((_, pair) => [all[2 * pair], all[2 * pair + 1]] as const));
    });
    return takePointer(workbench, tool);
  }, [points, wanted.id, onDone]);
  return (
    <div className="compare-buttons">
      <p role="status">
        Pair {(points.length >> 1) + 1} of {PAIR_COLORS.length}: click {wanted === node ? 'a point' : 'the same place'}{' '}
        on <strong>{wanted.name}</strong>
      </p>
      <Button onClick={onCancel}>Cancel</Button>
    </div>
  );
}

function describe({ overlap = 0, rms, scale }: AlignReport, unit: string | undefined): string {
  const scaled = scale === 1 ? '' : `, scaled by ${formatNumber(scale)}`;
  return `${formatPercent(overlap)} lies on the reference, with an RMS of ${formatDeviation(rms, unit)}${scaled}.`;
}

export function AlignControls({ node, reference }: Objects): ReactNode {
  const unit = useScene(({ scene }) => scene.unit);
  const [scale, setScale] = useState(false);
  const [picks, setPicks] = useState(false);
  const [last, setLast] = useState<{ report: AlignReport; position: Vec3 | undefined }>();
  const [isBusy, start] = useAction();
  const run = (from: AlignOptions['from']): void => {
    setPicks(false);
    const aligning = align(workbench, node.id, reference.id, { from, scale });
    start(
      aligning.then((report) =>
        setLast({ report, position: workbench.scene.nodes.find(({ id }) => id === node.id)?.position }),
      ),
    );
  };
  const pickPairs = (): void => {
    endDeviation(workbench);
    setPicks(true);
  };
  return (
    <>
      <Fields fields={[{ kind: 'switch', label: 'Find scale', value: scale, onChange: setScale }]} />
      {picks ? (
        <PairPicker node={node} reference={reference} onDone={run} onCancel={() => setPicks(false)} />
      ) : (
        <>
          <div className="compare-buttons">
            <Button variant="primary" disabled={isBusy} onClick={() => run('anywhere')}>
              Align
            </Button>
            <Button disabled={isBusy || !node.visible || !reference.visible} onClick={pickPairs}>
              By three pairs
            </Button>
            <Button disabled={isBusy} onClick={() => run('here')}>
              Refine
            </Button>
          </div>
          <p className="hint" role="status">
            {last?.position === node.position
              ? describe(last.report, unit)
              : 'The object moves, and the reference stays.'}
          </p>
        </>
      )}
    </>
  );
}
