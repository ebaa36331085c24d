import { MessageSquareText } from 'lucide-react';
import { lazy } from 'react';
import { anchorInWorld } from '../../scene/anchors.ts';
import type { ItemLook } from '../../ui/item-looks.ts';
import { workbench } from '../../ui/page-workbench.ts';
import type { Note } from './kind.ts';

export const LOOK: ItemLook<Note> = {
  icon: () => MessageSquareText,
  pin: ({ at, text }, index) => ({
    kind: 'note',
    point: anchorInWorld(workbench.runtime, at),
    label: `Note ${index + 1}`,
    face: index + 1,
    text,
  }),
  Inspector: lazy(() => import('./inspector.tsx')),
};
