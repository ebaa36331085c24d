import { lazy } from 'react';
import type { ItemLook } from '../../ui/item-looks.ts';
import { workbench } from '../../ui/page-workbench.ts';
import { addLight, LIGHT_NAMES } from './actions.ts';
import { LIGHT_ICONS, LIGHT_KINDS } from './icons.tsx';
import type { SceneLight } from './kind.ts';

export const LOOK: ItemLook<SceneLight> = {
  icon: ({ kind }) => LIGHT_ICONS[kind],
  pin({ visible, kind, name, position }) {
    if (!visible) return undefined;
    const Icon = LIGHT_ICONS[kind];
    return { kind: 'light', point: position, label: name, face: <Icon aria-hidden /> };
  },
  additions: LIGHT_KINDS.map((kind) => ({
    label: LIGHT_NAMES[kind],
    icon: LIGHT_ICONS[kind],
    add: () => addLight(workbench, kind),
  })),
  Inspector: lazy(() => import('./inspector.tsx')),
};
