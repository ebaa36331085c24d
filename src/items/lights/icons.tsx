import { Lightbulb, Spotlight, Sun, type LucideIcon } from 'lucide-react';
import type { SceneLight } from './kind.ts';

export const LIGHT_KINDS: readonly SceneLight['kind'][] = ['sun', 'point', 'spot'];
export const LIGHT_ICONS: Readonly<Record<SceneLight['kind'], LucideIcon>> = {
  sun: Sun,
  point: Lightbulb,
  spot: Spotlight,
};
