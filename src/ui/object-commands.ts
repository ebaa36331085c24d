import {
  Boxes,
  Crop,
  GitCompareArrows,
  Grip,
  HeartPulse,
  Hexagon,
  Images,
  Move,
  Paintbrush,
  Palette,
  Printer,
  Radar,
  Ruler,
  Scissors,
  Shrink,
  Sparkles,
  Split,
  Triangle,
} from 'lucide-react';
import { isAssembly } from '../geometry/models/part-sizes.ts';
import type { AssetInfo } from '../runtime/state.ts';
import type { SceneNode } from '../scene/document.ts';
import { fitToScene } from '../workbench/editing/fit-to-scene.ts';
import { colorParts } from '../workbench/parts/color-parts.ts';
import { select } from '../workbench/selection.ts';
import { chooseSource } from '../workbench/spectrum/store.ts';
import type { Command } from './command.ts';
import { showInInspector, type InspectorTab } from './inspector/chosen-tab.ts';
import { showInDock, usePage } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { openPanel } from './remesh/runs.ts';
import { reveal } from './widgets/reveal.ts';

/** The objects that a command can work on. */
interface Subject {
  readonly needs: string;
  suits(info: AssetInfo, node: SceneNode): boolean;
}

const OBJECT: Subject = { needs: 'Select an object', suits: () => true };
const MESH: Subject = { needs: 'Select a mesh', suits: ({ triangles }) => triangles > 0 };
const SHADED: Subject = { ...MESH, suits: ({ triangles, segments, points }) => triangles + segments + points > 0 };
const SPLATS: Subject = { needs: 'Select splats', suits: ({ splats }) => splats > 0 };
const POINTS: Subject = { needs: 'Select a point cloud', suits: ({ points }) => points > 0 };
const CLOUD: Subject = { needs: 'Select splats or points', suits: ({ splats, points }) => splats + points > 0 };
const CAD: Subject = { needs: 'Select a STEP or IGES file', suits: ({ tolerance }) => tolerance !== undefined };
const TEXTURED: Subject = { needs: 'Select a textured object', suits: ({ textures }) => textures.length > 0 };
const TRAINED: Subject = { needs: 'Select splats trained here', suits: (_, { capture }) => capture !== undefined };
const ASSEMBLY: Subject = {
  needs: 'Select an assembly',
  suits(_, { asset }) {
    const model = workbench.runtime.models.loaded(asset);
    return model !== undefined && isAssembly(model);
  },
};

/** The last selected object that suits or, with no object selected, the only visible one that does. */
function findSubject(subject: Subject): SceneNode | undefined {
  const { assets, selectedNodes } = workbench.session.getState();
  const suited = workbench.scene.nodes.filter((node) => assets[node.asset] && subject.suits(assets[node.asset], node));
  const last = selectedNodes.at(-1);
  if (last) return suited.find(({ id }) => id === last);
  const visible = suited.filter((node) => node.visible);
  return visible.length === 1 ? visible[0] : undefined;
}

type Naming = Pick<Command, 'label' | 'icon' | 'keywords'>;

/** A command that works on one object, and selects that object first if nothing is selected. */
const on = (subject: Subject, naming: Naming, run: (node: SceneNode) => unknown): Command => ({
  ...naming,
  shortcuts: [],
  needs: subject.needs,
  enabled: () => findSubject(subject) !== undefined,
  run() {
    const node = findSubject(subject)!;
    if (workbench.session.getState().selectedNodes.length === 0) select(workbench, [node.id]);
    return run(node);
  },
});

/** Work that has settings is done in its panel, so its command leads there. */
const inTab =
  (tab: InspectorTab, section?: string) =>
  ({ id }: SceneNode): void => {
    if (tab === 'Splats') workbench.session.setState({ tool: 'splats' });
    // The Object tab has these sections only while it is about one whole object.
    if (tab === 'Object') select(workbench, [id]);
    showInInspector(tab);
    if (section) reveal(section);
  };

function startCropping(): Promise<void> {
  workbench.session.setState({ tool: 'splats' });
  return workbench.jobs.alertOnFailure(
    import('../viewport/splat-tools/tools.ts').then(({ chooseSplatTool }) => chooseSplatTool(workbench, 'box')),
  );
}

function showSpectrum({ id }: SceneNode, spectrumPane?: string): void {
  chooseSource(workbench, { kind: 'texture', node: id, index: 0 });
  usePage.setState({ spectrumPane });
  showInDock('Spectrum');
}

function findOversized(node: SceneNode): Promise<unknown> {
  showSpectrum(node, 'All textures');
  return workbench.jobs.alertOnFailure(import('./spectrum/survey-store.ts').then(({ runSurvey }) => runSurvey()));
}

const meshFromPhotos = ({ id }: SceneNode): Promise<unknown> =>
  workbench.jobs.alertOnFailure(
    import('../workbench/repair/capture-mesh.ts').then(({ meshCapture }) => meshCapture(workbench, id)),
  );

const fitCommand = on(OBJECT, { label: 'Fit to scene', icon: Ruler, keywords: 'size scale' }, ({ id }) =>
  fitToScene(workbench, id),
);

/** What can be done to an object of some kind. The inspector leads with a few of them. */
export const OBJECT_COMMANDS = {
  check: on(
    MESH,
    {
      label: 'Check and fix',
      icon: HeartPulse,
      keywords: 'health repair mend all choose holes faults delete a shell measure area and volume',
    },
    inTab('Health'),
  ),
  remesh: on(
    MESH,
    { label: 'Make watertight', icon: Hexagon, keywords: 'remesh solid hollow shell wall drain' },
    openPanel,
  ),
  simplify: on(
    MESH,
    { label: 'Simplify', icon: Triangle, keywords: 'decimate reduce triangles faces' },
    inTab('Object', 'Simplify'),
  ),
  split: on(
    MESH,
    { label: 'Split or join pieces', icon: Split, keywords: 'parts separate' },
    inTab('Object', 'Pieces'),
  ),
  print: on(MESH, { label: 'Prepare to print', icon: Printer, keywords: '3d size' }, inTab('Print')),
  layFlat: on(
    MESH,
    { label: 'Lay flat on a face', icon: Printer, keywords: 'print orientation' },
    inTab('Print', 'Orientation'),
  ),
  printMap: on(
    MESH,
    { label: 'Find overhangs and thin walls', icon: Printer, keywords: 'print thicken colour map' },
    inTab('Print', 'Colour map'),
  ),
  cut: on(MESH, { label: 'Cut in two', icon: Scissors, keywords: 'print by a plane' }, inTab('Print', 'Cut')),
  combine: on(
    MESH,
    { label: 'Combine meshes', icon: Boxes, keywords: 'boolean union subtract intersect' },
    inTab('Print', 'Combine'),
  ),
  material: on(
    SHADED,
    { label: 'Change the material', icon: Paintbrush, keywords: 'colour color metal glass opacity variant' },
    inTab('Object', 'Material'),
  ),
  explode: on(
    ASSEMBLY,
    { label: 'Explode the assembly', icon: Boxes, keywords: 'reset parts' },
    inTab('Object', 'Parts'),
  ),
  colorParts: on(ASSEMBLY, { label: 'Colour each part', icon: Palette, keywords: 'color assembly' }, ({ id }) =>
    colorParts(workbench, id),
  ),
  tolerance: on(
    CAD,
    { label: 'Change the CAD tolerance', icon: Triangle, keywords: 'surfaces smooth' },
    inTab('Object', 'Surfaces'),
  ),
  compare: on(
    OBJECT,
    {
      label: 'Compare objects',
      icon: GitCompareArrows,
      keywords: 'align by three pairs refine measure deviation report scan inspect',
    },
    () => showInDock('Compare'),
  ),
  clean: on(
    SPLATS,
    { label: 'Clean up splats', icon: Sparkles, keywords: 'remove floaters' },
    inTab('Splats', 'Floaters'),
  ),
  crop: on(SPLATS, { label: 'Crop splats', icon: Crop, keywords: 'box trim' }, startCropping),
  recolor: on(
    SPLATS,
    {
      label: 'Adjust colour',
      icon: Palette,
      keywords: 'splats color hue brightness contrast saturation temperature tint opacity',
    },
    inTab('Splats', 'Colour'),
  ),
  histogram: on(
    SPLATS,
    { label: 'Select splats by value', icon: Sparkles, keywords: 'histogram size opacity' },
    inTab('Splats', 'Histogram'),
  ),
  shrink: on(
    SPLATS,
    { label: 'Shrink splats', icon: Shrink, keywords: 'reduce fewer smaller compress' },
    inTab('Object', 'Shrink'),
  ),
  reconstruct: on(
    CLOUD,
    { label: 'Turn into a mesh', icon: Hexagon, keywords: 'remesh reconstruct surface' },
    openPanel,
  ),
  training: on(
    TRAINED,
    { label: 'See the training', icon: Images, keywords: 'train further fit again download the photos and poses' },
    () => showInDock('Fit'),
  ),
  meshFromPhotos: on(
    TRAINED,
    { label: 'Mesh from photos', icon: Hexagon, keywords: 'make a textured' },
    meshFromPhotos,
  ),
  colorPoints: on(
    POINTS,
    { label: 'Colour points by height, intensity or class', icon: Grip, keywords: 'color eye-dome' },
    inTab('Object', 'Points'),
  ),
  spectrum: on(
    TEXTURED,
    { label: 'Find patterns', icon: Radar, keywords: 'spectrum peaks fft texture picture' },
    (node) => showSpectrum(node, 'Peaks'),
  ),
  filter: on(
    TEXTURED,
    { label: 'Filter a picture', icon: Radar, keywords: 'spectrum texture blur sharpen notch' },
    (node) => showSpectrum(node, 'Filter'),
  ),
  oversized: on(TEXTURED, { label: 'Find oversized textures', icon: Radar }, findOversized),
  transform: on(
    OBJECT,
    { label: 'Type a position, rotation or scale', icon: Move, keywords: 'transform file unit' },
    inTab('Object', 'Transform'),
  ),
  upAxis: on(
    OBJECT,
    { label: 'Choose the up axis', icon: Move, keywords: 'stand upright turn' },
    inTab('Object', 'Actions'),
  ),
  display: on(MESH, { label: 'Wireframe', icon: Triangle, keywords: 'display' }, inTab('Object', 'Display')),
  fitToScene: {
    ...fitCommand,
    needs: 'Select one of several objects',
    enabled: () => fitCommand.enabled!() && workbench.scene.nodes.filter(({ visible }) => visible).length > 1,
  },
} satisfies Record<string, Command>;
