/** The comment in which Nerfstudio and Brush say which way is up in a splat PLY. */
import type { UpAxis } from '../../geometry/models/model.ts';
import type { PlyHeader } from './header.ts';

/** Brush writes "y" for the trainers' usual axes, in which y points down. */
const NAMED: Partial<Record<string, UpAxis>> = { x: '+x', y: '-y', z: '+z' };

/** Brush also writes a direction, as three numbers. It stands for the axis nearest to it. */
function nearestAxis(text: string): UpAxis | undefined {
  const parts = text
    .split(/[\s,[\]]+/)
    .filter(Boolean)
    .map(Number);
  const sizes = parts.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  if (parts.length !== 3 || !(sizes[axis] > 0)) return undefined;
  return `${parts[axis] > 0 ? '+' : '-'}${(['x', 'y', 'z'] as const)[axis]}`;
}

export function verticalAxisOf({ comments }: PlyHeader): UpAxis | undefined {
  const text = comments.flatMap((comment) => /^vertical axis:\s*(.+)/i.exec(comment)?.[1].toLowerCase() ?? []).at(-1);
  return text === undefined ? undefined : text.length === 1 ? NAMED[text] : nearestAxis(text);
}

export function verticalAxisComments(upAxis: UpAxis = '-y'): string[] {
  if (upAxis === '-y') return [];
  const direction = ['x', 'y', 'z'].map((name) => (name === upAxis[1] ? Number(`${upAxis[0]}1`) : 0));
  return [`Vertical Axis: ${NAMED[upAxis[1]] === upAxis ? upAxis[1] : direction.join(' ')}`];
}
