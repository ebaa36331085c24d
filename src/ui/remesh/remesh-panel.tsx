import { ChevronRight, MousePointer2 } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { leastResolution, type PrintedSize, type RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import { REMESH_RANGES, type RemeshMode } from '../../geometry/meshes/remesh-settings.ts';
import { printedSize } from '../../workbench/repair/remesh-source.ts';
import { nameOfNodes, type SourceSize } from '../../workbench/repair/remesh.ts';
import { PoseRow, useIsPosed } from '../pose-row.tsx';
import { useTypedPrintScale } from '../print-scale.ts';
import { nameOfScope } from '../scope-name.ts';
import { useScene, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Placeholder, Row, Section } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Estimate } from './estimate.tsx';
import { Figures, Gist } from './figures.tsx';
import { PointPicker } from './point-picker.tsx';
import {
  changeSettings,
  choosePose,
  chosenPoses,
  chosenSettings,
  Drag,
  findTarget,
  panelStore,
  scopeOf,
  settingsOf,
  settingsToRun,
  startRun,
  type PointList,
  type Target,
} from './runs.ts';
import { countChanged, furtherFields, shapeFields, sizeFields, surfaceFields, type Form } from './setting-fields.ts';
import { useSourceSize } from './use-source-size.ts';
import './remesh.css';

const MODES: readonly { value: RemeshMode; text: string }[] = [
  { value: 'solid', text: 'Solid' },
  { value: 'shell', text: 'Shell' },
];

const scaleOf = ({ size }: RemeshRequest, source: SourceSize): number =>
  size === undefined ? source.millimetresPerUnit : size / source.size.longestSide;

function useForm(target: Target, source: SourceSize): Form {
  const request = settingsOf(target, useStore(chosenSettings), useTypedPrintScale([target.source]));
  const printedFor = (each: RemeshRequest): PrintedSize => printedSize(source.size, scaleOf(each, source));
  const drag = useRef<Drag>(undefined);
  useEffect(() => () => drag.current?.cancel(), []);

  // A wall keeps its millimetres, so the grid becomes as fine as that needs.
  const change: Form['change'] = (changed) => {
    const next = settingsToRun({ ...settingsOf(target), ...changed });
    const least = Math.min(REMESH_RANGES.resolution.max, leastResolution(next, printedFor(next)));
    changeSettings(target, { ...changed, resolution: Math.max(next.resolution, least) });
  };
  const slide: Form['slide'] = (changed, finished) => {
    change(changed);
    if (finished) drag.current?.letGo();
    drag.current = finished ? undefined : (drag.current ?? new Drag(target));
    drag.current?.move('hollow' in changed);
  };
  return { request, printed: printedFor(request), change, slide };
}

function Settings({ target, source }: { target: Target; source: SourceSize }): ReactNode {
  const form = useForm(target, source);
  const [picking, setPicking] = useState<PointList>();
  const request = settingsToRun(form.request);
  const changed = countChanged(request);
  const pickers = { target, picking, onPick: setPicking };
  return (
    <>
      <Fields fields={sizeFields(form)} />
      <div className="remesh-group">
        <Row label="Mode">
          <Segmented label="Mode" value={request.mode} options={MODES} onChange={(mode) => form.change({ mode })} />
        </Row>
        <Fields fields={shapeFields(form)} />
        {Boolean(request.hollow) && request.drain !== 0 && <PointPicker list="drainAt" {...pickers} />}
      </div>
      <div className="remesh-group">
        <Fields fields={surfaceFields(form)} />
        <details className="fold">
          <summary>
            <ChevronRight aria-hidden />
            More settings
            {changed > 0 && <span className="hint remesh-in-use">{changed} in use</span>}
          </summary>
          <div className="rows">
            <Fields fields={furtherFields(form)} />
            <PointPicker list="drop" {...pickers} />
          </div>
        </details>
      </div>
      {source.surface && source.surface.shadowArea > 0 && (
        <Estimate surface={source.surface} request={request} millimetresPerUnit={scaleOf(request, source)} />
      )}
    </>
  );
}

/** The button and the gist of the result stay in view at the panel's foot, however many settings are above them. */
function Outcome({ target }: { target: Target }): ReactNode {
  const { reports, running, live } = useStore(panelStore);
  const isWorking = live !== undefined || running.has(target.source.id);
  const report = isWorking ? undefined : target.result && reports[target.result.id];
  return (
    <>
      <div className="remesh-foot">
        <Button variant="primary" wide onClick={() => void startRun(target)}>
          Apply
        </Button>
        {report && <Gist report={report} />}
        {isWorking && (
          <p className="hint" role="status" data-updates={live?.updates}>
            {live
              ? `Preview at resolution ${live.resolution}. Let go to apply.`
              : 'Working… The original is kept, hidden.'}
          </p>
        )}
      </div>
      {report && <Figures target={target} report={report} />}
    </>
  );
}

function TargetPanel({ target }: { target: Target }): ReactNode {
  const sources = [target.source, ...target.others];
  const scope = scopeOf(target, useStore(chosenPoses));
  const source = useSourceSize(sources, scope);
  const isPosed = useIsPosed(sources);
  return (
    <>
      <Section title={target.parts ? nameOfScope(target.source, target.parts) : nameOfNodes(sources)}>
        {isPosed && <PoseRow posed={scope.posed !== false} onChange={(posed) => choosePose(target, posed)} />}
        {source && <Settings target={target} source={source} />}
      </Section>
      <Outcome target={target} />
    </>
  );
}

export default function RemeshPanel(): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const selectedNodes = useSession((session) => session.selectedNodes);
  const assets = useSession((session) => session.assets);
  const selectedParts = useSession((session) => session.selectedParts);
  const target = findTarget(nodes, { selectedNodes, selectedParts, assets });
  if (target) return <TargetPanel key={target.source.id} target={target} />;
  return (
    <Placeholder icon={MousePointer2}>Select a mesh, splats or points to rebuild as a watertight mesh.</Placeholder>
  );
}
