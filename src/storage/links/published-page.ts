/** The page of a published scene, in a store and in a static site: the viewer's own page, filled in. */

/** The app's file that is filled in. */
export const VIEWER_PAGE = 'viewer.html';
export const SCENE_FILE = 'scene.json';
export const POSTER_FILE = 'poster.jpg';

export interface PageFacts {
  readonly title: string;
  readonly description?: string;
  /** Its address, relative to the page. */
  readonly poster?: string;
  /** The page's own, if it is known. Chat programs take only a whole address for a picture. */
  readonly address?: string;
  /** From the page to the app's files, ending in a slash. */
  readonly appPath?: string;
}

/** For an element's text or an attribute in double quotes. */
export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

const tag = (name: string, attributes: Record<string, string>): string =>
  `<${name}${Object.entries(attributes)
    .map(([key, value]) => ` ${key}="${escapeHtml(value)}"`)
    .join('')}>`;

/** The poster is a plain picture in the page, so that it shows before any script has come. */
export function publishedPage(
  template: string,
  { title, description, poster, address, appPath = './' }: PageFacts,
): string {
  const facts = {
    'og:type': 'website',
    'og:title': title,
    'og:description': description,
    'og:url': address,
    'og:image': poster && (address ?? '') + poster,
  };
  const head = [
    `<title>${escapeHtml(title)}</title>`,
    ...Object.entries(facts).map(([property, content]) => content && tag('meta', { property, content })),
    description && tag('meta', { name: 'description', content: description }),
    poster && tag('meta', { name: 'twitter:card', content: 'summary_large_image' }),
    poster && tag('link', { rel: 'preload', as: 'image', href: poster, fetchpriority: 'high' }),
    tag('link', { rel: 'preload', as: 'fetch', href: SCENE_FILE, crossorigin: '' }),
  ];
  const viewer = tag('tessera-viewer', { src: SCENE_FILE, ...(poster && { poster }) });
  const picture = poster ? tag('img', { slot: 'poster', src: poster, alt: '' }) : '';
  // The author's text goes in last, and by functions, so that nothing in it is taken for a pattern or a part of the page.
  return template
    .replaceAll('="./', `="${appPath}`)
    .replace(/<meta\s+name="description"[^>]*>/, '')
    .replace(/<tessera-viewer([^>]*)>/, (_, own: string) => `${viewer.slice(0, -1)}${own}>${picture}`)
    .replace(/<title>.*?<\/title>/s, () => head.filter(Boolean).join('\n'));
}
