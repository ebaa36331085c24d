import { Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { KIND_NAMES } from '../../scene/item-kinds.ts';
import { groupItems } from '../../workbench/editing/organise.ts';
import { attempt } from '../attempt.ts';
import { lookOf } from '../item-looks.ts';
import { workbench } from '../page-workbench.ts';
import { MenuItem } from '../widgets/menu.tsx';

export function AddItems(): ReactNode {
  return (
    <>
      {KIND_NAMES.flatMap((list) => lookOf(list)?.additions ?? []).map(({ label, icon, add }) => (
        <MenuItem key={label} icon={icon} onClick={() => attempt(add)}>
          {label}
        </MenuItem>
      ))}
      <MenuItem icon={Folder} onClick={() => attempt(() => groupItems(workbench, []))}>
        Empty group
      </MenuItem>
    </>
  );
}
