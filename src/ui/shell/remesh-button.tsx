import { Hexagon } from 'lucide-react';
import type { ReactNode } from 'react';
import { openPanel } from '../remesh/runs.ts';
import { useSceneIsEmpty } from '../stores.ts';
import { Button } from '../widgets/button.tsx';

export function RemeshButton(): ReactNode {
  return (
    <Button variant="ghost" icon={Hexagon} disabled={useSceneIsEmpty()} onClick={openPanel}>
      Remesh
    </Button>
  );
}
