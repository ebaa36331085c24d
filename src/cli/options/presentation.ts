import type { Presentation } from '../../scene/schema/presentation.ts';
import { LIMITS } from '../../scene/document.ts';
import type { Arguments, OptionSpec } from '../arguments.ts';

export const PRESENTATION_OPTIONS: Record<'title' | 'description', OptionSpec> = {
  title: { value: 'TEXT', help: "What visitors see the scene called (default: its objects' names)" },
  description: { value: 'TEXT', help: 'What they read below that' },
};

/** Returns undefined if neither is given. */
export function readPresentation(args: Arguments<'title' | 'description'>): Presentation | undefined {
  const upTo = (name: 'title' | 'description', most: number): string | undefined =>
    args.parsed(name, `from 1 to ${most} characters`, (text) => (text && text.length <= most ? text : undefined));
  const [title, description] = [upTo('title', LIMITS.nameLength), upTo('description', LIMITS.textLength)];
  return title || description ? { ...(title && { title }), ...(description && { description }) } : undefined;
}
