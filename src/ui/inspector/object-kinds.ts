import { Boxes, Image, type LucideIcon } from 'lucide-react';
import { isAssembly } from '../../geometry/models/part-sizes.ts';
import type { AssetInfo } from '../../runtime/state.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { Command } from '../command.ts';
import { COMMAND_GROUPS, COMMANDS } from '../commands.ts';
import { kindOf } from '../contents.ts';
import { workbench } from '../page-workbench.ts';

export type SectionName = 'parts' | 'points' | 'surfaces' | 'simplify' | 'material' | 'transform' | 'shrink';

/** How the inspector presents an object. */
export interface ObjectKind {
  readonly title: string;
  readonly icon: LucideIcon;
  /** The jobs that people most often bring such an object for. */
  readonly actions: readonly Command[];
  /** The sections that come straight after those. */
  readonly leading: readonly SectionName[];
}

const section: Command = { ...COMMAND_GROUPS.Add['Section plane'], label: 'Cut a section' };
const distance: Command = { ...COMMANDS.measure, label: 'Find a distance' };
const still: Command = { ...COMMANDS.savePicture, label: 'Render a still' };

export function objectKindOf(node: SceneNode, info: AssetInfo | undefined): ObjectKind {
  const { check, remesh, print, compare, clean, crop, recolor, reconstruct, training, meshFromPhotos } = COMMANDS;
  const plain = kindOf(info);
  if (!info) return { ...plain, actions: [], leading: [] };
  if (info.splats > 0) {
    return node.capture
      ? {
          ...plain,
          title: 'Splats from photos',
          actions: [clean, crop, recolor, meshFromPhotos, training],
          leading: ['shrink'],
        }
      : { ...plain, actions: [clean, crop, recolor, reconstruct], leading: ['shrink'] };
  }
  if (info.triangles === 2 && info.textures.length === 1)
    return { title: 'Picture', icon: Image, actions: [COMMANDS.spectrum, COMMANDS.filter], leading: ['transform'] };
  if (info.tolerance) {
    const model = workbench.runtime.models.loaded(node.asset);
    return {
      ...(model && isAssembly(model) ? { title: 'CAD assembly', icon: Boxes } : { ...plain, title: 'CAD part' }),
      actions: [section, distance, still, compare],
      leading: ['parts', 'material', 'surfaces'],
    };
  }
  if (info.triangles > 0)
    return { ...plain, actions: [check, remesh, print, compare], leading: ['simplify', 'material', 'parts'] };
  if (info.points > 0) return { ...plain, actions: [reconstruct, compare, section, distance], leading: ['points'] };
  return { ...plain, actions: [still, distance], leading: ['material'] };
}
