import { MousePointerClick } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { remeshSettingsOf } from '../../workbench/repair/remesh.ts';
import { Button } from '../widgets/button.tsx';
import { Row } from '../widgets/section.tsx';
import { dropClickedParts, startRun, type Target } from './runs.ts';

/** Drops the parts of a result that are clicked in the viewport, and brings them back. */
export function PartPicker({ target }: { target: Target }): ReactNode {
  const [picking, setPicking] = useState(false);
  useEffect(() => (picking ? dropClickedParts() : undefined), [picking]);
  const picked = target.result && remeshSettingsOf(target.result)?.drop?.length;
  return (
    <>
      <Row label="Drop parts">
        <div className="remesh-picker">
          <Button icon={MousePointerClick} disabled={!target.result} onClick={() => setPicking(!picking)}>
            {picking ? 'Done' : 'SurfacePoint'}
          </Button>
          {picked && (
            <Button variant="ghost" onClick={() => void startRun(target, [])}>
              Restore {picked}
            </Button>
          )}
        </div>
      </Row>
      <p className="hint">{picking ? 'Click a part in the viewport to drop it.' : 'Lengths are in voxels.'}</p>
    </>
  );
}
