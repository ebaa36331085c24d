import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAssetInfo, useSelectedNode } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import { ExportPanel } from './export-panel.tsx';

export function ExportButton(): ReactNode {
  const node = useSelectedNode();
  const isMesh = Boolean(useAssetInfo(node)?.triangles);
  const trigger = (
    <Button variant="ghost" icon={Download} disabled={!isMesh}>
      Export
    </Button>
  );
  if (!node || !isMesh) return <Tooltip text="Select a mesh to export it">{trigger}</Tooltip>;
  return (
    <Popover title="Export" trigger={trigger}>
      <ExportPanel node={node} />
    </Popover>
  );
}
