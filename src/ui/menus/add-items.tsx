import { Folder, Slice } from 'lucide-react';
import type { ReactNode } from 'react';
import { addLight, LIGHT_NAMES } from '../../workbench/editing/lights.ts';
import { groupItems } from '../../workbench/editing/organise.ts';
import { addSection } from '../../workbench/editing/sections.ts';
import { attempt } from '../attempt.ts';
import { LIGHT_ICONS, LIGHT_KINDS } from '../item-looks.ts';
import { workbench } from '../page-workbench.ts';
import { MenuItem } from '../widgets/menu.tsx';

export function AddItems(): ReactNode {
  return (
    <>
      {LIGHT_KINDS.map((kind) => (
        <MenuItem key={kind} icon={LIGHT_ICONS[kind]} onClick={() => attempt(() => addLight(workbench, kind))}>
          {LIGHT_NAMES[kind]}
        </MenuItem>
      ))}
      <MenuItem icon={Slice} onClick={() => attempt(() => addSection(workbench))}>
        Section plane
      </MenuItem>
      <MenuItem icon={Folder} onClick={() => attempt(() => groupItems(workbench, []))}>
        Empty group
      </MenuItem>
    </>
  );
}
