import {
  LocateFixed,
  MessageSquarePlus,
  MousePointer2,
  Move,
  Rotate3d,
  Ruler,
  Scaling,
  WandSparkles,
  type LucideIcon,
} from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import type { SessionState, Tool } from '../../workbench/session.ts';
import { NoteOptions } from './note-options.tsx';
import { SnapOptions } from './snap-options.tsx';

export interface ToolEntry {
  readonly label: string;
  readonly shortcut: string;
  readonly icon: LucideIcon;
  /** Shown in a strip over the viewport while the tool is chosen. It may call `takePointer` in an effect. */
  readonly Options?: ComponentType;
  /** Whether the tool bar has a button for it now. By default it always has. */
  readonly offered?: (session: SessionState) => boolean;
}

/** In the tool bar's order. Each also becomes a command, with its shortcut. */
export const TOOLS: Readonly<Record<Tool, ToolEntry>> = {
  select: { label: 'Select', shortcut: 'Q', icon: MousePointer2 },
  move: { label: 'Move', shortcut: 'W', icon: Move, Options: SnapOptions },
  rotate: { label: 'Rotate', shortcut: 'E', icon: Rotate3d, Options: SnapOptions },
  scale: { label: 'Scale', shortcut: 'R', icon: Scaling, Options: SnapOptions },
  place: {
    label: 'Place on a surface',
    shortcut: 'P',
    icon: LocateFixed,
    Options: lazy(() => import('./place-options.tsx')),
  },
  splats: {
    label: 'Edit splats',
    shortcut: 'S',
    icon: WandSparkles,
    Options: lazy(() => import('../splats/splat-options.tsx')),
    offered: ({ assets }) => Object.values(assets).some(({ splats }) => splats > 0),
  },
  measure: { label: 'Measure', shortcut: 'M', icon: Ruler, Options: lazy(() => import('./measure-options.tsx')) },
  note: {
    label: 'Pin a note',
    shortcut: 'N',
    icon: MessageSquarePlus,
    Options: NoteOptions,
  },
};

export const TOOL_NAMES = Object.keys(TOOLS) as Tool[];
