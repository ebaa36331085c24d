import { ChevronDown, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { exportNode } from '../../workbench/export-node.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { useAssetInfo, useSelectedNode } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Menu, MenuItem } from '../widgets/menu.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';

const FORMATS = [
  { format: 'glb', use: 'Web and game engines' },
  { format: 'stl', use: '3D printing' },
  { format: 'obj', use: 'Modelling tools' },
  { format: 'ply', use: 'Scanning tools' },
] as const;
/** The browser reads the file some time after the click, and does not say when it is done. */
const DOWNLOAD_GRACE_MS = 60_000;

function saveToDisk(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}

export function ExportMenu(): ReactNode {
  const node = useSelectedNode();
  const isMesh = Boolean(useAssetInfo(node)?.triangles);
  const trigger = (
    <Button variant="ghost" icon={Download} disabled={!isMesh}>
      Export
      <ChevronDown className="menu-arrow" aria-hidden />
    </Button>
  );
  if (!node || !isMesh) return <Tooltip text="Select a mesh to export it">{trigger}</Tooltip>;
  return (
    <Menu trigger={trigger} heading={node.name} align="end">
      {FORMATS.map(({ format, use }) => (
        <MenuItem
          key={format}
          hint={use}
          onClick={() => void alertOnFailure(exportNode(node.id, format).then(saveToDisk))}
        >
          {format.toUpperCase()}
        </MenuItem>
      ))}
    </Menu>
  );
}
