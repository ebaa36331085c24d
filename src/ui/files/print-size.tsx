import { TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { millimetresIn } from '../../geometry/meshes/remesh-request.ts';
import type { SceneNode } from '../../scene/document.ts';
import { usualPrintScale } from '../../workbench/files/export-node.ts';
import {
  canPrintAt,
  millimetresPerUnitOf,
  placementsOf,
  printSize,
  sensiblePrintScale,
  suggestedPrintSize,
  USUAL_PRINT_MM,
  type PrintScale,
  type TypedSide,
} from '../../workbench/files/print-size.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { remeshSettingsOf } from '../../workbench/repair/remesh.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Callout, Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';

const UNITS = [
  { value: '1', text: 'mm' },
  { value: '10', text: 'cm' },
  { value: '25.4', text: 'inch' },
  { value: '1000', text: 'm' },
];

interface PrintSizeProps {
  readonly nodes: readonly SceneNode[];
  readonly scope: Scope;
  readonly scale: PrintScale;
  readonly onChange: (scale: PrintScale) => void;
}

/** A wall is as thick as was typed only at the size that it was made for. */
function WallWarning({ node, millimetresPerUnit }: { node: SceneNode; millimetresPerUnit: number }): ReactNode {
  const settings = remeshSettingsOf(node);
  const wall = millimetresIn(settings?.mode === 'shell' ? settings.thickness : settings?.hollow);
  const factor = millimetresPerUnit / usualPrintScale(workbench, [node]);
  if (!wall || Math.abs(factor - 1) < 0.02) return undefined;
  return (
    <Callout icon={TriangleAlert}>
      At this size its wall is {formatNumber(Number((factor * wall).toPrecision(3)))} mm thick. Press Apply in Remesh to
      make it {formatNumber(wall)} mm again.
    </Callout>
  );
}

export function PrintSize({ nodes, scope: { parts, posed }, scale, onChange }: PrintSizeProps): ReactNode {
  const { millimetresPerUnit: chosen, side } = scale;
  const [size, setSize] = useState<vec3.Vec3>([0, 0, 0]);
  const [fitted, setFitted] = useState<{ side?: TypedSide; millimetresPerUnit: number }>();
  // Posing a mesh takes too long to do for each frame of a clip that plays.
  const seconds = useSession(({ playing, timeline }) => (playing ? undefined : timeline?.seconds));
  useEffect(
    () => void workbench.jobs.alertOnFailure(printSize(workbench, nodes, { parts, posed }).then(setSize)),
    [nodes, parts, posed, seconds],
  );
  useEffect(() => {
    const fitting = millimetresPerUnitOf(workbench, nodes, { millimetresPerUnit: chosen, side }, { parts, posed });
    void workbench.jobs.alertOnFailure(fitting.then((millimetresPerUnit) => setFitted({ side, millimetresPerUnit })));
  }, [nodes, parts, posed, seconds, chosen, side]);
  const millimetresPerUnit = side && fitted?.side === side ? fitted.millimetresPerUnit : chosen;
  const sizeMm = vec3.scale(size, millimetresPerUnit);
  const longest = Math.max(...sizeMm);
  const suggested = !side && chosen === sensiblePrintScale(workbench, nodes) && suggestedPrintSize(workbench, nodes);
  const field: Field = {
    kind: 'vector',
    label: 'Size, mm',
    value: sizeMm,
    format: formatNumber,
    perPixel: 0.5,
    accepts: (value) => value >= 0,
    onChange(typed) {
      const axis = typed.findIndex((value, i) => value !== sizeMm[i]);
      const wanted = typed[axis] / size[axis];
      if (!canPrintAt(wanted)) return onChange({ ...scale });
      onChange({
        millimetresPerUnit: wanted,
        side: { axis, millimetres: typed[axis], placements: placementsOf(workbench, nodes) },
      });
    },
  };
  return (
    <>
      <div className="export-rows">
        <Row label="One unit is">
          <Segmented
            label="One unit is"
            value={String(millimetresPerUnit)}
            options={UNITS}
            onChange={(mm) => onChange({ millimetresPerUnit: Number(mm) })}
          />
        </Row>
        <Fields fields={[field]} />
        <div className="export-sides hint" aria-hidden>
          <span>Width</span>
          <span>Depth</span>
          <span>Height</span>
        </div>
      </div>
      {suggested && <p className="hint">The file has no unit, so the print starts at {suggested} mm long.</p>}
      {nodes.length === 1 && <WallWarning node={nodes[0]} millimetresPerUnit={millimetresPerUnit} />}
      {longest > 0 && (longest < USUAL_PRINT_MM.min || longest > USUAL_PRINT_MM.max) && (
        <Callout icon={TriangleAlert}>
          That is very {longest < USUAL_PRINT_MM.min ? 'small' : 'large'} for a print. Choose another unit, or type a
          size.
        </Callout>
      )}
    </>
  );
}
