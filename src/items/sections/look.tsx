import { Slice } from 'lucide-react';
import { lazy } from 'react';
import type { ItemLook } from '../../ui/item-looks.ts';
import { workbench } from '../../ui/page-workbench.ts';
import { addSection } from './actions.ts';
import type { Section } from './kind.ts';

export const LOOK: ItemLook<Section> = {
  icon: () => Slice,
  additions: [{ label: 'Section plane', icon: Slice, add: () => addSection(workbench) }],
  Inspector: lazy(() => import('./inspector.tsx')),
};
