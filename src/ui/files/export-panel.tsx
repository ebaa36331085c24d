import { useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { createStore } from 'zustand/vanilla';
import type { ShDegree } from '../../geometry/splats.ts';
import type { ExportFormat } from '../../ops/export-formats.ts';
import type { NodeId } from '../../scene/document.ts';
import { exportNode, exportScene, isPrintFormat, sceneMillimetres } from '../../workbench/files/export-node.ts';
import { formatBytes } from '../format.ts';
import { useScene, useSession } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Select } from '../widgets/select.tsx';
import { contentKind, FORMAT_CHOICES, type ContentKind } from './export-choices.ts';
import { PrintSize } from './print-size.tsx';
import { saveToDisk } from './save-to-disk.ts';
import './export-panel.css';

const SCOPES = [
  { value: 'selection', text: 'Selection' },
  { value: 'scene', text: 'Whole scene' },
] as const;

interface Choices {
  readonly formats: Readonly<Partial<Record<ContentKind | 'scene', ExportFormat>>>;
  /** A result shares the scale of its source. */
  readonly scales: Readonly<Record<NodeId, number>>;
  readonly maxShDegree: ShDegree;
  readonly maxTextureSide?: number;
  readonly draco?: boolean;
}

/** What the panel keeps while it is closed. */
const choices = createStore<Choices>(() => ({ formats: { scene: 'glb' }, scales: {}, maxShDegree: 3 }));

function ShDegreeRow({ highest, chosen }: { highest: number; chosen: number }): ReactNode {
  return (
    <Row label="SH degree">
      <Segmented
        label="SH degree"
        value={String(Math.min(highest, chosen))}
        options={['0', '1', '2', '3'].slice(0, highest + 1).map((value) => ({ value, text: value }))}
        onChange={(value) =>
          choices.setState({ maxShDegree: Number(value) === highest ? 3 : (Number(value) as ShDegree) })
        }
      />
    </Row>
  );
}

const TEXTURE_SIDES = [
  { value: '', text: 'As they are' },
  ...[4096, 2048, 1024, 512].map((side) => ({ value: String(side), text: `JPEG, up to ${side} px` })),
];

function TexturesRow({ maxSide }: { maxSide: number | undefined }): ReactNode {
  return (
    <Row label="Textures">
      <Select
        label="Textures"
        value={String(maxSide ?? '')}
        options={TEXTURE_SIDES}
        onChange={(side) => choices.setState({ maxTextureSide: Number(side) || undefined })}
      />
    </Row>
  );
}

const GEOMETRIES = [
  { value: 'exact', text: 'Exact' },
  { value: 'draco', text: 'Compressed by Draco' },
];

function GeometryRow({ draco }: { draco: boolean | undefined }): ReactNode {
  return (
    <Row label="Geometry">
      <Select
        label="Geometry"
        value={draco ? 'draco' : 'exact'}
        options={GEOMETRIES}
        onChange={(chosen) => choices.setState({ draco: chosen === 'draco' })}
      />
    </Row>
  );
}

export function ExportPanel(): ReactNode {
  const { formats, scales, maxShDegree, maxTextureSide, draco } = useStore(choices);
  const [scope, setScope] = useState<'selection' | 'scene'>('selection');
  const [isBusy, start] = useAction();
  const [saved, setSaved] = useState<string>();
  const all = useScene(({ scene }) => scene.nodes);
  const selection = useSession((session) => session.selection);
  const assets = useSession((session) => session.assets);
  const isScene = scope === 'scene' || selection.length === 0;
  const nodes = useMemo(
    () => all.filter(({ id, visible }) => (isScene ? visible : selection.includes(id))),
    [all, isScene, selection],
  );
  const scopes = selection.length > 0 && (
    <Segmented label="What to export" value={scope} options={SCOPES} onChange={setScope} />
  );
  if (nodes.length === 0) {
    return (
      <>
        {scopes}
        <p className="hint">Every object is hidden. Show one, or select one, to export it.</p>
      </>
    );
  }

  const infos = nodes.flatMap(({ asset }) => assets[asset] ?? []);
  const kind = contentKind(infos);
  const offered = FORMAT_CHOICES[kind];
  const remembered = isScene && kind === 'meshes' ? 'scene' : kind;
  const { value: format, text, about } = offered.find(({ value }) => value === formats[remembered]) ?? offered[0];
  const original = nodes[0].recipe?.source ?? nodes[0].id;
  const options = { millimetresPerUnit: scales[original] ?? sceneMillimetres(), maxShDegree, maxTextureSide, draco };
  const highest = Math.max(0, ...infos.map(({ shDegree }) => shDegree));
  const save = (file: File): void => {
    saveToDisk(file);
    setSaved(`Saved ${file.name}, ${formatBytes(file.size)}.`);
  };
  const download = (): void => {
    setSaved(undefined);
    const exporting = isScene
      ? exportScene(format, options)
      : exportNode(
          nodes.map(({ id }) => id),
          format,
          options,
        );
    start(exporting.then(save));
  };
  return (
    <>
      <p className="export-subject truncate">
        {nodes.length === 1 ? nodes[0].name : `${nodes.length} ${isScene ? 'visible' : 'selected'} objects`}
      </p>
      {scopes}
      {offered.length > 1 && (
        <Segmented
          label="Format"
          value={format}
          options={offered}
          onChange={(chosen) => choices.setState({ formats: { ...formats, [remembered]: chosen } })}
        />
      )}
      <p className="hint">{about}</p>
      {highest > 0 && <ShDegreeRow highest={highest} chosen={maxShDegree} />}
      {format === 'glb' && infos.some(({ triangles }) => triangles > 0) && (
        <div className="export-rows">
          <GeometryRow draco={draco} />
          {infos.some(({ textures }) => textures.length > 0) && <TexturesRow maxSide={maxTextureSide} />}
        </div>
      )}
      {isPrintFormat(format) && (
        <PrintSize
          nodes={nodes}
          scale={options.millimetresPerUnit}
          onChange={(chosen) => choices.setState({ scales: { ...scales, [original]: chosen } })}
        />
      )}
      <Button variant="primary" wide disabled={isBusy} onClick={download}>
        {isBusy ? 'Exporting…' : `Download ${format === 'compressed.ply' ? 'compressed PLY' : text}`}
      </Button>
      {saved && (
        <p className="hint" role="status">
          {saved}
        </p>
      )}
    </>
  );
}
