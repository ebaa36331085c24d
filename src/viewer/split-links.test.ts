import { expect, test } from 'vitest';
import { splitLinks } from './split-links.ts';

test.each([
  ['See https://example.com/a?b=1#c.', ['https://example.com/a?b=1#c']],
  [
    '(at http://example.com/wiki/Oak_(tree)), or HTTPS://example.org!',
    ['http://example.com/wiki/Oak_(tree)', 'HTTPS://example.org'],
  ],
  ['<a href="https://example.com">here</a>', ['https://example.com']],
  ['javascript:alert(1) data:text/html,x ftp://example.com xhttps://example.com https://. https://[', []],
])('the links of %j are its web addresses, and no text is lost', (text, links) => {
  const pieces = splitLinks(text);
  expect(pieces.filter(({ isLink }) => isLink).map((piece) => piece.text)).toEqual(links);
  expect(pieces.map((piece) => piece.text).join('')).toBe(text);
});
