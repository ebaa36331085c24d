import { TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { createStore } from 'zustand/vanilla';
import * as vec3 from '../../geometry/vec3.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { exportNode, isPrintFormat, MILLIMETRES_PER_UNIT, type ExportFormat } from '../../workbench/export-node.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { printSize } from '../../workbench/print-size.ts';
import { formatNumber } from '../format.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Callout, Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { saveToDisk } from './save-to-disk.ts';
import './export-panel.css';

const FORMATS: readonly { value: ExportFormat; text: string; about: string }[] = [
  { value: 'stl', text: 'STL', about: 'For 3D printing: the shape alone, in millimetres, with Z up.' },
  { value: '3mf', text: '3MF', about: 'For 3D printing: the shape and its colours, in millimetres, with Z up.' },
  { value: 'glb', text: 'GLB', about: 'For the web and game engines, with materials and textures.' },
  { value: 'obj', text: 'OBJ', about: 'For modelling tools. Materials and textures become vertex colours.' },
  { value: 'ply', text: 'PLY', about: 'For scanning tools. Materials and textures become vertex colours.' },
];

const UNITS = [
  { value: '1', text: 'mm' },
  { value: '10', text: 'cm' },
  { value: '25.4', text: 'inch' },
  { value: '1000', text: 'm' },
];

/** A print that is smaller or larger was most likely modelled in another unit. */
const USUAL_PRINT_MM = { min: 5, max: 2000 };

/** What the panel keeps while it is closed. A result shares the scale of its source. */
const choices = createStore<{ format: ExportFormat; scales: Readonly<Record<NodeId, number>> }>(() => ({
  format: 'stl',
  scales: {},
}));

interface PrintSizeProps {
  readonly node: SceneNode;
  /** Millimetres per unit of the scene. */
  readonly scale: number;
  readonly onChange: (scale: number) => void;
}

function PrintSize({ node, scale, onChange }: PrintSizeProps): ReactNode {
  const [size, setSize] = useState<vec3.Vec3>([0, 0, 0]);
  useEffect(() => void alertOnFailure(printSize(node).then(setSize)), [node]);
  const sizeMm = vec3.scale(size, scale);
  const longest = Math.max(...sizeMm);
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
      onChange(wanted >= MILLIMETRES_PER_UNIT.min && wanted <= MILLIMETRES_PER_UNIT.max ? wanted : scale);
    },
  };
  return (
    <>
      <div className="export-size">
        <Row label="One unit is">
          <Segmented
            label="One unit is"
            value={String(scale)}
            options={UNITS}
            onChange={(mm) => onChange(Number(mm))}
          />
        </Row>
        <Fields fields={[field]} />
      </div>
      {longest > 0 && (longest < USUAL_PRINT_MM.min || longest > USUAL_PRINT_MM.max) && (
        <Callout icon={TriangleAlert}>
          That is very {longest < USUAL_PRINT_MM.min ? 'small' : 'large'} for a print. Choose another unit, or type a
          size.
        </Callout>
      )}
    </>
  );
}

export function ExportPanel({ node }: { node: SceneNode }): ReactNode {
  const { format, scales } = useStore(choices);
  const original = node.recipe?.source ?? node.id;
  const scale = scales[original] ?? 1;
  const { text, about } = FORMATS.find(({ value }) => value === format)!;
  const download = (): Promise<void> => exportNode(node.id, format, { millimetresPerUnit: scale }).then(saveToDisk);
  return (
    <>
      <p className="export-subject truncate">{node.name}</p>
      <Segmented label="Format" value={format} options={FORMATS} onChange={(format) => choices.setState({ format })} />
      <p className="hint">{about}</p>
      {isPrintFormat(format) && (
        <PrintSize
          node={node}
          scale={scale}
          onChange={(chosen) => choices.setState({ scales: { ...scales, [original]: chosen } })}
        />
      )}
      <Button variant="primary" wide onClick={() => void alertOnFailure(download())}>
        {`Download ${text}`}
      </Button>
    </>
  );
}
