import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { COMMANDS } from '../commands.ts';
import { chooseFiles } from '../files/file-input.tsx';
import { useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Logo } from '../widgets/logo.tsx';
import './empty-page.css';

function Invitation(): ReactNode {
  return (
    <div className="invitation">
      <div className="drop-zone">
        <Logo sizePx={44} />
        <h2>Drop splats, scans or meshes here</h2>
        <p>They open on your own graphics card. Nothing is uploaded unless you share it.</p>
        <div className="drop-zone-buttons">
          <Button variant="primary" icon={FolderOpen} onClick={COMMANDS.open.run}>
            Choose files
          </Button>
          <Button onClick={() => chooseFiles('folder')}>Choose a folder</Button>
        </div>
        <p className="hint">PLY · SOG · SPZ · glTF · GLB · OBJ · STL</p>
      </div>
    </div>
  );
}

export function EmptyPage(): ReactNode {
  const job = useSession(({ jobs }) => jobs.at(0)?.label);
  const starting = useSession(({ gpu }) => gpu.state === 'starting');
  return (
    <div className="empty-page">
      {job === undefined && !starting ? (
        <Invitation />
      ) : (
        <div className="arriving">
          <Logo sizePx={44} />
          <p>{job ?? 'Starting'}…</p>
        </div>
      )}
    </div>
  );
}
