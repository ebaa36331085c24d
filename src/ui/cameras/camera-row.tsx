import { Camera, Eye, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CameraPose } from '../../scene/document.ts';
import { ownCamera } from '../../workbench/view/camera.ts';
import { workbench } from '../page-workbench.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Row } from '../widgets/section.tsx';
import '../widgets/fields.css';

interface CameraRowProps {
  readonly label: string;
  readonly value: CameraPose | undefined;
  readonly onChange: (camera: CameraPose | undefined) => void;
}

/** A camera that is taken from the viewport, and that can be visited and forgotten. */
export function CameraRow({ label, value, onChange }: CameraRowProps): ReactNode {
  return (
    <Row label={label}>
      <span className="row-buttons" role="group" aria-label={label}>
        <Button icon={value ? undefined : Camera} wide onClick={() => onChange(ownCamera(workbench))}>
          Use this view
        </Button>
        {value && (
          <IconButton icon={Eye} label="Go there" onClick={() => workbench.session.setState({ camera: value })} />
        )}
        {value && <IconButton icon={X} label="Forget this view" onClick={() => onChange(undefined)} />}
      </span>
    </Row>
  );
}
