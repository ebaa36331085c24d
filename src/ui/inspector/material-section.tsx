import { useEffect, useState, type ReactNode } from 'react';
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import { longestSide } from '../../geometry/maths/bounds.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { nodeBounds } from '../../runtime/node-bounds.ts';
import type { SceneNode } from '../../scene/document.ts';
import { setMaterial, setRays, setVariant, type MaterialOptions } from '../../workbench/editing/materials.ts';
import { setPartMaterial } from '../../workbench/parts/edit-parts.ts';
import { partTree } from '../../workbench/parts/target.ts';
import type { SomeParts } from '../../workbench/session.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import { ColorRow } from '../widgets/color-row.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Fold, Row, Section } from '../widgets/section.tsx';
import { Select } from '../widgets/select.tsx';
import { inGesture } from './in-gesture.ts';
import { materialPresets } from './material-presets.ts';
import { amountField, sliderField } from './number-fields.ts';

type Factors = Required<MaterialOverride>;
type NumberName = Exclude<keyof Factors, 'baseColor' | 'emissive'>;

const RAYS = {
  camera: 'Seen directly',
  shadow: 'Casts shadows',
  diffuse: 'Bounces light',
  glossy: 'In reflections',
  transmission: 'Through glass',
};
const [OWN, CUSTOM] = ['As in the file', 'Custom'];

/** What the controls show until they are moved: the factors of the first material in the file, or in the part. */
function useOwnFactors({ asset }: SceneNode, size: number, part: PartId | undefined): Factors {
  const [own, setOwn] = useState<Material>(DEFAULT_MATERIAL);
  useEffect(() => {
    const read = workbench.runtime.models.outline(asset).then(({ materials, primitives, placements, parts }) => {
      const first = placements.find((each) => part === undefined || (each.part >= part && each.part < parts[part].end));
      setOwn((first && materials[primitives[first.primitive].material]) ?? DEFAULT_MATERIAL);
    });
    void workbench.jobs.alertOnFailure(read);
  }, [asset, part]);
  const [red, green, blue, alpha] = own.baseColor;
  return {
    baseColor: [red, green, blue],
    opacity: own.alphaMode === 'blend' ? alpha : 1,
    metallic: own.metallic,
    roughness: own.roughness,
    emissive: own.emissive,
    emissiveStrength: 1,
    transmission: own.transmission ?? 0,
    ior: own.ior ?? 1.5,
    clearcoat: own.clearcoat ?? 0,
    subsurface: 0,
    subsurfaceRadius: size / 40,
    fogDensity: 0,
  };
}

/** Only for a file that has material variants. None of them has an empty name, so that stands for the default. */
function VariantRow({ node: { id, asset, variant = '' } }: { node: SceneNode }): ReactNode {
  const names = useSession((session) => session.assets[asset]?.variants);
  if (!names?.length) return undefined;
  return (
    <Row label="Variant">
      <Select
        label="Variant"
        value={names.includes(variant) ? variant : ''}
        options={[{ value: '', text: 'Default' }, ...names.map((name) => ({ value: name, text: name }))]}
        onChange={(name) => setVariant(workbench, id, name || undefined)}
      />
    </Row>
  );
}

/** With `some`, they set the material of those parts of the one node. */
export function MaterialControls({ nodes, some }: { nodes: readonly SceneNode[]; some?: SomeParts }): ReactNode {
  const [ids, node] = [nodes.map(({ id }) => id), nodes[nodes.length - 1]];
  const size = longestSide(nodeBounds(workbench.runtime, node)) || 1;
  const part = some?.parts.at(-1);
  const inherited = some && partTree(workbench, node.id).stateOf(part!).material;
  const factors = { ...useOwnFactors(node, size, part), ...node.material, ...inherited };
  const set = (patch: MaterialOverride, options?: MaterialOptions): void =>
    some ? setPartMaterial(workbench, some, patch, options) : setMaterial(workbench, ids, patch, options);
  const presets = materialPresets(size);
  const spelled = (material: MaterialOverride): string => String(Object.entries(material).map(String).sort());
  const material = some ? node.parts?.[part!]?.material : node.material;
  const preset = material
    ? (Object.keys(presets).find((name) => spelled(presets[name]) === spelled(material)) ?? CUSTOM)
    : OWN;

  const slider = (label: string, name: NumberName, range?: Parameters<typeof sliderField>[3]): Field =>
    sliderField(label, factors[name], (value, options) => set({ [name]: value }, options), range);
  const amount = (label: string, name: NumberName, usual: number): Field =>
    amountField(label, factors[name], (value, options) => set({ [name]: value }, options), usual);
  const color = (label: string, name: 'baseColor' | 'emissive'): ReactNode => (
    <ColorRow
      label={label}
      value={factors[name]}
      onChange={inGesture(label, (value, options) => set({ [name]: value }, options))}
    />
  );
  const subsurface = sliderField('Subsurface', factors.subsurface, (value, options) =>
    set({ subsurface: value, subsurfaceRadius: factors.subsurfaceRadius }, options),
  );
  const rays = (Object.keys(RAYS) as (keyof typeof RAYS)[]).map((kind): Field => ({
    kind: 'switch',
    label: RAYS[kind],
    value: node.rays?.[kind] ?? true,
    onChange: (on) => setRays(workbench, ids, { [kind]: on }),
  }));

  return (
    <Section title="Material">
      {nodes.length === 1 && !some && <VariantRow node={node} />}
      <Row label="Preset">
        <Select
          label="Preset"
          value={preset}
          options={[OWN, ...Object.keys(presets), ...(preset === CUSTOM ? [CUSTOM] : [])].map((value) => ({
            value,
            text: value,
          }))}
          onChange={(name) => set(presets[name] ?? {}, { replace: true })}
        />
      </Row>
      {color('Colour', 'baseColor')}
      <Fields
        fields={[slider('Metallic', 'metallic'), slider('Roughness', 'roughness'), slider('Opacity', 'opacity')]}
      />
      <Fold title="Glass, coat and glow">
        <Fields
          fields={[
            slider('Transmission', 'transmission'),
            slider('Refraction', 'ior', { min: 1, max: 3, step: 0.01 }),
            slider('Clear coat', 'clearcoat'),
          ]}
        />
        {color('Glow', 'emissive')}
        <Fields fields={[amount('Glow strength', 'emissiveStrength', 1)]} />
      </Fold>
      <Fold title="When path traced">
        <Fields
          fields={[
            subsurface,
            amount('Scatter radius', 'subsurfaceRadius', size / 40),
            amount('Fog density', 'fogDensity', 4 / size),
            ...(some ? [] : rays),
          ]}
        />
      </Fold>
    </Section>
  );
}

/** Sets factors over the materials of all these objects but splats, and shows those of the last. */
export function MaterialSection({ nodes }: { nodes: readonly SceneNode[] }): ReactNode {
  const assets = useSession((session) => session.assets);
  const shaded = nodes.filter(
    ({ asset }) => assets[asset] && assets[asset].triangles + assets[asset].segments + assets[asset].points > 0,
  );
  return shaded.length > 0 && <MaterialControls nodes={shaded} />;
}
