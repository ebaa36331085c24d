import { ChevronRight, MousePointer2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { RemeshMode } from '../../geometry/meshes/remesh-settings.ts';
import { nameOfNodes } from '../../workbench/repair/remesh.ts';
import { useScene, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Placeholder, Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Estimate } from './estimate.tsx';
import { Figures } from './figures.tsx';
import { PartPicker } from './part-picker.tsx';
import { changeSettings, chosenSettings, findTarget, panelStore, settingsOf, settingsToRun, startRun } from './runs.ts';
import { commonFields, countChanged, furtherFields } from './setting-fields.ts';
import './remesh.css';

const MODES: readonly { value: RemeshMode; text: string; about: string }[] = [
  { value: 'solid', text: 'Solid', about: 'The outer surface, with holes closed.' },
  { value: 'shell', text: 'Shell', about: 'A wall around every surface.' },
];

export function RemeshPanel(): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const selectedNodes = useSession((session) => session.selectedNodes);
  const assets = useSession((session) => session.assets);
  const { reports, running } = useStore(panelStore);
  const chosen = useStore(chosenSettings);
  const target = findTarget(nodes, { selectedNodes, assets });
  if (!target)
    return (
      <Placeholder icon={MousePointer2}>Select a mesh, splats or points to rebuild as a watertight mesh.</Placeholder>
    );

  const settings = settingsOf(target, chosen);
  const report = target.result && reports[target.result.id];
  const busy = running.has(target.source.id);
  const sources = [target.source, ...target.others];
  const changed = countChanged(settingsToRun(settings));
  return (
    <>
      <p className="remesh-subject">{nameOfNodes(sources)}</p>
      <div className="remesh-settings">
        <Row label="Mode">
          <Segmented label="Mode" value={settings.mode} options={MODES} onChange={(mode) => changeSettings({ mode })} />
        </Row>
        <Fields fields={commonFields(settings)} />
      </div>
      <p className="hint">
        {MODES.find(({ value }) => value === settings.mode)?.about} Resolution counts voxels along the longest side.
      </p>
      <details className="remesh-more">
        <summary>
          <ChevronRight aria-hidden />
          More settings
          {changed > 0 && <span className="hint">{changed} in use</span>}
        </summary>
        <div className="remesh-settings">
          <Fields fields={furtherFields(settings)} />
          <PartPicker target={target} />
        </div>
      </details>
      <Estimate sources={sources} settings={settingsToRun(settings)} />
      <Button variant="primary" wide onClick={() => void startRun(target)}>
        Apply
      </Button>
      {busy ? (
        <p className="hint remesh-wait" role="status">
          Working… The original stays in the scene, hidden.
        </p>
      ) : (
        report && <Figures report={report} />
      )}
    </>
  );
}
