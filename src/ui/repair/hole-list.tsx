import { useEffect, useRef, useState, type ReactNode } from 'react';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { HoleFill } from '../../geometry/meshes/repair-request.ts';
import type { Hole } from '../../ops/repair/repair-model.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { holeTool } from '../../viewport/hole-tool.ts';
import { takePointer } from '../../viewport/store.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { holesOf } from '../../workbench/repair/mend.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useEscape } from '../stage/use-escape.ts';
import { Button } from '../widgets/button.tsx';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { repairPanelStore, startRepair } from './store.ts';

const MOST_LISTED = 200;
const FILLS: readonly { value: HoleFill; text: string }[] = [
  { value: 'auto', text: 'Auto' },
  { value: 'smooth', text: 'Smooth' },
  { value: 'flat', text: 'Flat' },
];

interface HoleListProps {
  readonly node: SceneNode;
  readonly scope: Scope;
  /** Of the object's file. */
  readonly millimetresPerUnit: number;
}

/** Holes are ticked here or clicked in the viewport, and then filled together. */
export function HoleList({ node, scope, millimetresPerUnit }: HoleListProps): ReactNode {
  const [{ id }, { parts, posed }] = [node, scope];
  const [holes, setHoles] = useState<readonly Hole[]>();
  const [chosen, setChosen] = useState<readonly number[]>([]);
  const [hovered, setHovered] = useState<number>();
  const [fill, setFill] = useState<HoleFill>('auto');
  const toggle = (hole: number): void =>
    setChosen((before) => (before.includes(hole) ? before.filter((each) => each !== hole) : [...before, hole]));
  useEffect(() => {
    const listing = new AbortController();
    const options = { parts, posed, most: MOST_LISTED, signal: listing.signal };
    void workbench.jobs.alertOnFailure(holesOf(workbench, id, options).then(setHoles));
    return () => listing.abort();
  }, [id, parts, posed]);
  useEffect(() => {
    const matrix = worldFromModel(node);
    const rims = (holes ?? []).map(({ rim }) => rim.map((point) => mat4.transformPoint(matrix, point)));
    return takePointer(workbench, holeTool(workbench, { rims, chosen, hovered, onHover: setHovered, onClick: toggle }));
  }, [node, holes, chosen, hovered]);
  useEscape(() => repairPanelStore.setState({ picking: undefined }));

  const last = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (holes) last.current?.scrollIntoView({ block: 'nearest' });
  }, [holes]);

  if (!holes) return <p className="hint">Finding the holes…</p>;
  return (
    <>
      <p className="hint">
        Tick holes, or click their rims in the viewport.
        {holes.length === MOST_LISTED && ` These are the ${MOST_LISTED} largest.`}
      </p>
      <ul className="repair-holes" aria-label="Holes" onPointerLeave={() => setHovered(undefined)}>
        {holes.map(({ center, perimeter, rim }, hole) => (
          <li key={`${hole} ${center.join()}`} data-hovered={hovered === hole || undefined}>
            <label onPointerEnter={() => setHovered(hole)}>
              <input type="checkbox" checked={chosen.includes(hole)} onChange={() => toggle(hole)} />
              Hole {hole + 1}
              <span className="hint">
                {Number((perimeter * millimetresPerUnit).toPrecision(3))} mm round, {formatCount(rim.length)} edges
              </span>
            </label>
          </li>
        ))}
      </ul>
      <Row label="Fill">
        <Segmented label="Fill" value={fill} options={FILLS} onChange={setFill} />
      </Row>
      <div ref={last} className="button-row">
        {' '}
        <Button wide disabled={chosen.length === 0} onClick={() => startRepair(id, { ...scope, holes: chosen, fill })}>
          {chosen.length === 1 ? 'Fill 1 hole' : `Fill ${chosen.length} holes`}
        </Button>
      </div>
    </>
  );
}
