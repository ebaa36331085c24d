import { useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { createStore } from 'zustand/vanilla';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { ExportFormat } from '../../ops/export-formats.ts';
import { describeLosses, hasMaterials, lostIn } from '../../ops/export-losses.ts';
import type { SceneNode } from '../../scene/document.ts';
import { originalsOf } from '../../scene/originals.ts';
import {
  exportNode,
  exportScene,
  holdsAnimation,
  isPrintFormat,
  modelsToExport,
} from '../../workbench/files/export-node.ts';
import { millimetresPerUnitOf } from '../../workbench/files/print-size.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { formatBytes } from '../format.ts';
import { createObjectSettings } from '../object-settings.ts';
import { workbench } from '../page-workbench.ts';
import { PoseRow, useIsPosed } from '../pose-row.tsx';
import { usePrintScale } from '../print-scale.ts';
import { OpenOffer, useOpenNodes } from '../repair/open-offer.tsx';
import { nameOfScope } from '../scope-name.ts';
import { useScene, useSelectedParts, useSession } from '../stores.ts';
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

/** The format that was last chosen for each kind of content. */
const formatStore = createStore<Readonly<Partial<Record<ContentKind | 'scene', ExportFormat>>>>(() => ({
  scene: 'glb',
}));

/** What gives up some of an object's quality. */
interface Choices {
  readonly maxShDegree?: ShDegree;
  readonly maxTextureSide?: number;
  readonly materials?: boolean;
  readonly webp?: boolean;
  readonly draco?: boolean;
  readonly meshopt?: boolean;
  readonly streamed?: boolean;
}

/** By the object's original, so that a result shares the choices of its source. */
const choicesStore = createObjectSettings<Choices>();

interface RowProps extends Choices {
  readonly choose: (change: Choices) => void;
}

function ShDegreeRow({ highest, maxShDegree = 3, choose }: RowProps & { highest: number }): ReactNode {
  return (
    <Row label="SH degree">
      <Segmented
        label="SH degree"
        value={String(Math.min(highest, maxShDegree))}
        options={['0', '1', '2', '3'].slice(0, highest + 1).map((value) => ({ value, text: value }))}
        onChange={(value) => choose({ maxShDegree: Number(value) === highest ? 3 : (Number(value) as ShDegree) })}
      />
    </Row>
  );
}

interface Preset {
  readonly value: string;
  readonly text: string;
  readonly choices: Choices;
}

const SIDES = [4096, 2048, 1024, 512];

/** The first of each list is the default, and unsets all that the others set. */
const TEXTURES: readonly Preset[] = [
  { value: '', text: 'As they are', choices: { maxTextureSide: undefined, webp: undefined } },
  ...SIDES.map((side) => ({ value: String(side), text: `JPEG, up to ${side} px`, choices: { maxTextureSide: side } })),
  { value: 'webp', text: 'WebP, full size', choices: { webp: true } },
  ...SIDES.map((side) => ({
    value: `webp-${side}`,
    text: `WebP, up to ${side} px`,
    choices: { maxTextureSide: side, webp: true },
  })),
];

const GEOMETRIES: readonly Preset[] = [
  { value: 'exact', text: 'As it is', choices: { draco: undefined, meshopt: undefined } },
  { value: 'plain', text: 'Uncompressed', choices: { draco: false } },
  { value: 'draco', text: 'Compressed by Draco', choices: { draco: true } },
  { value: 'meshopt', text: 'Compressed by meshopt', choices: { meshopt: true } },
];

const MATERIALS: readonly Preset[] = [
  { value: 'mtl', text: 'MTL and textures, zipped', choices: { materials: undefined } },
  { value: 'colors', text: 'As vertex colours', choices: { materials: false } },
];

const LAYOUTS: readonly Preset[] = [
  { value: 'whole', text: 'One file', choices: { streamed: undefined } },
  { value: 'streamed', text: 'Streamed, with levels of detail', choices: { streamed: true } },
];

function PresetRow({
  label,
  presets,
  choose,
  ...chosen
}: RowProps & { label: string; presets: readonly Preset[] }): ReactNode {
  const unset = presets[0].choices;
  const keys = Object.keys(unset) as (keyof Choices)[];
  const current = presets.find(({ choices }) => keys.every((key) => choices[key] === chosen[key]));
  return (
    <Row label={label}>
      <Select
        label={label}
        value={(current ?? presets[0]).value}
        options={presets}
        onChange={(picked) => choose({ ...unset, ...presets.find(({ value }) => value === picked)?.choices })}
      />
    </Row>
  );
}

function PrintWarning({ nodes, scope }: { nodes: readonly SceneNode[]; scope: Scope }): ReactNode {
  return (
    <OpenOffer open={useOpenNodes(nodes, scope)} scope={scope}>
      a slicer may misjudge what is inside.
    </OpenOffer>
  );
}

export function ExportPanel(): ReactNode {
  const formats = useStore(formatStore);
  const allChoices = useStore(choicesStore);
  const [scope, setScope] = useState<'selection' | 'scene'>('selection');
  const [isBusy, start] = useAction();
  const [saved, setSaved] = useState<string>();
  const all = useScene(({ scene }) => scene.nodes);
  const selectedNodes = useSession((session) => session.selectedNodes);
  const assets = useSession((session) => session.assets);
  const isScene = scope === 'scene' || selectedNodes.length === 0;
  const nodes = useMemo(
    () => all.filter(({ id, visible }) => (isScene ? visible : selectedNodes.includes(id))),
    [all, isScene, selectedNodes],
  );
  const isPosed = useIsPosed(nodes);
  const [scale, chooseScale] = usePrintScale(nodes);
  const parts = useSelectedParts(isScene ? undefined : nodes[0]?.id);
  const [poses, setPoses] = useState<Partial<Record<ExportFormat, boolean>>>({});
  const scopes = selectedNodes.length > 0 && (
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
  const originals = nodes.flatMap((node) => originalsOf({ nodes: all }, node));
  const quality = originals.map((id) => allChoices[id]).find(Boolean) ?? {};
  const choose = (change: Choices): void =>
    choicesStore.setState(Object.fromEntries(originals.map((id) => [id, { ...quality, ...change }])));
  const highest = Math.max(0, ...infos.map(({ shDegree }) => shDegree));
  const taken: Scope = { parts, posed: isPosed && (poses[format] ?? !holdsAnimation(format)) };
  const models = modelsToExport(workbench, nodes, taken);
  const offersMtl = format === 'obj' && hasMaterials(models);
  const materials = offersMtl && quality.materials !== false;
  const losses = lostIn(format, models, { isPosed: taken.posed, withMtl: materials, samplesTextures: true });
  const isStreamed = format === 'sog' && quality.streamed;
  const save = (file: File): void => {
    saveToDisk(file);
    setSaved(`Saved ${file.name}, ${formatBytes(file.size)}.`);
  };
  const exported = async (): Promise<File> => {
    const millimetresPerUnit = await millimetresPerUnitOf(workbench, nodes, scale, taken);
    const options = { ...quality, ...taken, materials, millimetresPerUnit };
    const ids = nodes.map(({ id }) => id);
    if (isStreamed) return (await import('../../workbench/files/export-levels.ts')).zipLevels(workbench, ids, options);
    return isScene ? exportScene(workbench, format, options) : exportNode(workbench, ids, format, options);
  };
  const download = (): void => {
    setSaved(undefined);
    start(exported().then(save));
  };
  return (
    <>
      <p className="export-subject truncate">
        {nodes.length === 1
          ? nameOfScope(nodes[0], parts)
          : `${nodes.length} ${isScene ? 'visible' : 'selected'} objects`}
      </p>
      {scopes}
      {offered.length > 1 && (
        <Segmented
          label="Format"
          value={format}
          options={offered}
          onChange={(chosen) => formatStore.setState({ [remembered]: chosen })}
        />
      )}
      <p className="hint">{about}</p>
      {isPosed && (
        <PoseRow
          posed={!!taken.posed}
          otherwise={holdsAnimation(format) ? 'Animated' : undefined}
          onChange={(posed) => setPoses({ ...poses, [format]: posed })}
        />
      )}
      {format === 'sog' && <PresetRow label="Layout" presets={LAYOUTS} {...quality} choose={choose} />}
      {isStreamed && <p className="hint">A zip to unpack on a web host. Viewers fetch only what a view needs.</p>}
      {highest > 0 && <ShDegreeRow highest={highest} maxShDegree={quality.maxShDegree} choose={choose} />}
      {format === 'glb' && infos.some(({ triangles }) => triangles > 0) && (
        <div className="export-rows">
          <PresetRow label="Geometry" presets={GEOMETRIES} {...quality} choose={choose} />
          {infos.some(({ textures }) => textures.length > 0) && (
            <PresetRow label="Textures" presets={TEXTURES} {...quality} choose={choose} />
          )}
        </div>
      )}
      {offersMtl && <PresetRow label="Materials" presets={MATERIALS} {...quality} choose={choose} />}
      {isPrintFormat(format) && <PrintSize nodes={nodes} scope={taken} scale={scale} onChange={chooseScale} />}
      {isPrintFormat(format) && <PrintWarning nodes={nodes} scope={taken} />}
      {nodes.some(({ explode }) => explode) && <p className="hint">The parts are saved assembled, not exploded.</p>}
      {losses.length > 0 && <p className="hint">{describeLosses(losses)}</p>}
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
