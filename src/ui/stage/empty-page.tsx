import {
  Boxes,
  Flower,
  FolderOpen,
  Gem,
  GitCompareArrows,
  Images,
  Link2,
  Printer,
  Shell,
  Sparkles,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { SAMPLES, type Sample } from '../../ops/samples/samples.ts';
import { COMMANDS } from '../commands.ts';
import { AddressBox } from '../files/address-box.tsx';
import { LastState } from '../files/last-state.tsx';
import { openWhenReady } from '../files/open-when-ready.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Logo } from '../widgets/logo.tsx';
import './empty-page.css';

const SAMPLE_ICONS: Record<Sample['id'], LucideIcon> = {
  'water-lily': Flower,
  'material-study': Gem,
  'ammonite-scan': Shell,
};

/** Each begins with a drop, so they are told and are not buttons. */
const JOBS: readonly (readonly [icon: LucideIcon, title: string, how: string])[] = [
  [Images, 'Photos or video to 3D', 'Drop them to train splats.'],
  [Sparkles, 'Clean up a capture', 'Crop it and remove floaters.'],
  [Printer, 'Repair and print a mesh', 'Close holes and hollow it.'],
  [Boxes, 'Present a CAD assembly', 'Explode, colour and render it.'],
  [GitCompareArrows, 'Check a scan', 'Measure it against its model.'],
  [Link2, 'Send a link', 'Share a scene or publish a tour.'],
];

function SampleCard({ sample }: { sample: Sample }): ReactNode {
  const Icon = SAMPLE_ICONS[sample.id];
  const open = (): void =>
    openWhenReady(
      workbench.jobs.run(`Generating ${sample.title}`, async ({ signal }) => {
        const files = await sample.create();
        signal.throwIfAborted();
        return files;
      }),
    );
  return (
    <button className="sample" onClick={open}>
      <Icon aria-hidden />
      <strong>{sample.title}</strong>
      <span className="hint">{sample.description}</span>
    </button>
  );
}

function Invitation(): ReactNode {
  return (
    <div className="invitation">
      <LastState />
      <div className="drop-zone">
        <h2>Drop splats, meshes, CAD, photos or a video</h2>
        <p>They open on your own graphics card. Nothing is uploaded unless you share it.</p>
        <div className="drop-zone-buttons">
          <Button variant="primary" icon={FolderOpen} onClick={COMMANDS.open.run}>
            Choose files
          </Button>
          <Button onClick={COMMANDS.openFolder.run}>Choose a folder</Button>
        </div>
        <AddressBox />
        <p className="hint">
          PLY, SOG, SPZ, glTF, GLB, OBJ, STL, 3MF, STEP, IGES, FBX, USDZ, HAIR, LAS, LAZ, E57, PCD, XYZ, PTS, JPEG, PNG
          and MP4
        </p>
      </div>
      <h3>What you can do</h3>
      <dl className="jobs">
        {JOBS.map(([Icon, title, how]) => (
          <div key={title}>
            <dt>
              <Icon aria-hidden />
              {title}
            </dt>
            <dd className="hint">{how}</dd>
          </div>
        ))}
      </dl>
      <h3>Or start from a sample</h3>
      <div className="samples" role="group" aria-label="Samples">
        {SAMPLES.map((sample) => (
          <SampleCard key={sample.id} sample={sample} />
        ))}
      </div>
    </div>
  );
}

export function EmptyPage(): ReactNode {
  const job = useSession(({ jobs }) => jobs.at(0)?.label);
  const starting = useSession(({ gpu }) => gpu.state === 'starting');
  const waiting = job ?? (starting ? 'Starting' : undefined);
  return (
    <div className="empty-page">
      {waiting === undefined ? (
        <Invitation />
      ) : (
        <div className="arriving">
          <Logo sizePx={44} />
          <p>{waiting}…</p>
        </div>
      )}
    </div>
  );
}
