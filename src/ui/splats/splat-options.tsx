import { Check, Crop } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { BRUSH_PX, splatToolStore, type SplatTool } from '../../viewport/splat-tools/store.ts';
import { beginSplatTools, chooseSplatTool, pointerToolFor } from '../../viewport/splat-tools/tools.ts';
import { currentVolume, placeVolume, takeUpVolume } from '../../viewport/splat-tools/volume-tool.ts';
import { takePointer } from '../../viewport/store.ts';
import { cropSplats, setScale } from '../../workbench/splats/actions.ts';
import { buttonFor } from '../commands.ts';
import { formatCount, formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { takeShortcuts } from '../shortcuts.ts';
import { useScene, useSession } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Select } from '../widgets/select.tsx';
import { MOVING_TOOLS, SELECTING_TOOLS, SPLAT_ACTIONS, SPLAT_COMMANDS, type IconCommand } from './commands.ts';
import { useShownCount } from './use-shown-count.ts';
import '../widgets/fields.css';
import './splats.css';

const MODES = [
  { value: 'replace', text: 'New' },
  { value: 'add', text: 'Add' },
  { value: 'subtract', text: 'Subtract' },
  { value: 'intersect', text: 'Intersect' },
] as const;
const DEPTHS = [
  { value: 'through', text: 'Through', name: 'All the way through' },
  { value: 'surface', text: 'Surface', name: 'Visible surface only' },
] as const;
const HANDLES = [
  { value: 'move', text: 'Move' },
  { value: 'rotate', text: 'Turn' },
  { value: 'scale', text: 'Resize' },
] as const;
const LEVEL_PROMPTS = ['Click a point on the ground', 'Click a second, well apart', 'Click a third, off their line'];

const { setState } = splatToolStore(workbench);

function Slider(props: {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}): ReactNode {
  const { label, onChange, ...range } = props;
  return (
    <label className="splat-slider">
      {label}
      <input type="range" {...range} onChange={({ target }) => onChange(target.valueAsNumber)} />
    </label>
  );
}

function VolumeOptions(): ReactNode {
  const { tool, volumeGizmo } = useStore(splatToolStore(workbench));
  const select = (): void => {
    placeVolume(workbench);
    takeUpVolume(workbench);
  };
  const crop = (): void => {
    const volume = currentVolume(workbench);
    chooseSplatTool(workbench, 'rectangle');
    if (volume) void workbench.jobs.alertOnFailure(cropSplats(workbench, volume));
  };
  const handles = HANDLES.filter(({ value }) => tool === 'box' || value !== 'rotate');
  return (
    <>
      <Segmented
        label="Handles"
        value={volumeGizmo}
        options={handles}
        onChange={(next) => setState({ volumeGizmo: next })}
      />
      <Button icon={Check} onClick={select}>
        Select
      </Button>
      <Button icon={Crop} onClick={crop}>
        Crop
      </Button>
      <span className="hint">Click a surface to put it there</span>
    </>
  );
}

/** The box takes the focus at the second click, before its point is known, so that no digit runs as a shortcut. */
function RulerOptions(): ReactNode {
  const { points, picks } = useStore(splatToolStore(workbench));
  const unit = useScene(({ scene }) => scene.unit);
  const [text, setText] = useState('');
  const box = useRef<HTMLInputElement>(null);
  const lastPick = picks.at(-1);
  useLayoutEffect(() => {
    if (lastPick) box.current?.focus();
  }, [lastPick]);
  const prompt = points.length === 0 ? 'Click one end of a length you know' : 'Click its other end';
  if (points.length + picks.length < 2 && text === '') {
    return (
      <span className="hint" aria-live="polite">
        {prompt}
      </span>
    );
  }
  const apply = async (): Promise<void> => {
    await Promise.all(picks);
    const ends = splatToolStore(workbench).getState().points;
    if (ends.length < 2) return;
    await setScale(workbench, ends, Number(text));
    chooseSplatTool(workbench, 'rectangle');
  };
  return (
    <form className="splat-ruler" action={() => void workbench.jobs.alertOnFailure(apply())}>
      <span className="hint">
        {points.length < 2 ? prompt : `Now ${formatNumber(vec3.distance(points[0], points[1]))} apart`}. True distance:
      </span>
      <input
        type="number"
        className="number-box"
        aria-label="True distance"
        ref={box}
        required
        min="1e-9"
        step="any"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {unit && <span className="hint">{unit}</span>}
      <Button variant="primary" type="submit">
        Set scale
      </Button>
    </form>
  );
}

function ToolOptions(): ReactNode {
  const { tool, surface, brushPx, tolerance, points, frame } = useStore(splatToolStore(workbench));
  if (tool === 'sphere' || tool === 'box') return <VolumeOptions />;
  if (tool === 'ruler') return <RulerOptions />;
  if (tool === 'level')
    return (
      <span className="hint" aria-live="polite">
        {LEVEL_PROMPTS[points.length]}
      </span>
    );
  if (tool in MOVING_TOOLS) return !frame && <span className="hint">Select some splats first</span>;
  return (
    <>
      <Segmented
        label="Depth"
        value={surface ? 'surface' : 'through'}
        options={DEPTHS}
        onChange={(next) => setState({ surface: next === 'surface' })}
      />
      {tool === 'brush' && (
        <Slider label="Size" value={brushPx} {...BRUSH_PX} onChange={(next) => setState({ brushPx: next })} />
      )}
      {tool === 'color' && (
        <Slider
          label="Tolerance"
          value={100 * tolerance}
          min={1}
          max={50}
          onChange={(next) => setState({ tolerance: next / 100 })}
        />
      )}
      <span className="hint splat-tip">Shift adds · Ctrl subtracts{tool !== 'color' && ' · Alt orbits'}</span>
    </>
  );
}

function ToolButtons({ tools }: { tools: Partial<Record<SplatTool, IconCommand>> }): ReactNode {
  const current = useStore(splatToolStore(workbench), ({ tool }) => tool);
  return Object.entries(tools).map(([tool, command]) => (
    <IconButton key={tool} {...buttonFor(command)} icon={command.icon} aria-pressed={tool === current} />
  ));
}

/** Such as after a remesh or New. An object that is still being read may yet have some. */
function useLeavingWithoutSplats(): void {
  const assets = useSession((session) => session.assets);
  const hasNone = useScene(({ scene }) =>
    scene.nodes.every(({ asset, visible }) => !visible || assets[asset]?.splats === 0),
  );
  useEffect(() => {
    if (hasNone) workbench.session.setState({ tool: 'move' });
  }, [hasNone]);
}

/** The strip over the viewport. Splats are being edited for as long as it is there. */
export default function SplatOptions(): ReactNode {
  const { tool, mode } = useStore(splatToolStore(workbench));
  const selected = useShownCount();
  useLeavingWithoutSplats();
  useEffect(() => beginSplatTools(workbench), []);
  useEffect(() => takeShortcuts(SPLAT_COMMANDS), []);
  useEffect(() => takePointer(workbench, pointerToolFor(workbench, tool)), [tool]);
  useEffect(
    () => () => {
      const left = splatToolStore(workbench).getState().tool;
      chooseSplatTool(workbench, left === 'lasso' || left === 'brush' ? left : 'rectangle');
    },
    [],
  );
  return (
    <div className="splat-strip">
      <div>
        <ToolButtons tools={SELECTING_TOOLS} />
        <span className="divider" />
        <ToolButtons tools={MOVING_TOOLS} />
        <span className="divider" />
        <Select label="Selection mode" value={mode} options={MODES} onChange={(next) => setState({ mode: next })} />
        <IconButton {...buttonFor(SPLAT_ACTIONS.delete)} icon={SPLAT_ACTIONS.delete.icon} />
        <span className="hint splat-tally" role="status">
          {selected !== undefined && `${formatCount(selected)} selected`}
        </span>
      </div>
      <div>
        <ToolOptions />
      </div>
    </div>
  );
}
