import { box, button, element } from './dom.ts';
import { splitLinks } from './split-links.ts';

/** A paragraph of an author's, in which addresses open in a new tab. */
export function paragraph(whole: string): HTMLParagraphElement {
  const pieces = splitLinks(whole.trim()).map(({ text, isLink }) =>
    isLink ? element('a', { href: text, target: '_blank', rel: 'noopener noreferrer' }, text) : text,
  );
  return element('p', { dir: 'auto' }, ...pieces);
}

/** Text that floats over the picture until it is closed. */
export function card(title: string, text: string, onClose: () => void): HTMLElement {
  const heading = title !== '' && element('h2', { dir: 'auto' }, title);
  const words = Object.assign(box('words', heading, text.trim() !== '' && paragraph(text)), { tabIndex: 0 });
  return box('card glass', words, button('close', 'Close', onClose));
}
