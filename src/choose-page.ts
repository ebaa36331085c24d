/*
 * `index.html` is the editor, and the viewer for a view-only link. It holds the tags of each in a template, and this puts
 * one set to work. Unlike an `import()`, a script that is added so holds up the page's `load` event until it has run.
 */
import { isViewOnly } from './storage/links/fragment.ts';

const isViewer = isViewOnly(location.hash);
// The editor reads its colours from its styles as it starts. Those are outside its template, so this script waits for them.
if (isViewer) for (const styles of document.querySelectorAll('link[rel=stylesheet]')) styles.remove();

const template = document.getElementById(isViewer ? 'viewer-tags' : 'editor-tags') as HTMLTemplateElement;
for (const { localName, attributes } of template.content.children) {
  const tag = document.createElement(localName);
  for (const { name, value } of attributes) tag.setAttribute(name, value);
  document.head.append(tag);
}
