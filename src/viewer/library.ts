/** `tessera/viewer`. Importing it defines `<tessera-viewer>`. */
import { TesseraViewer } from './element.ts';

export { TesseraViewer, type ViewerState } from './element.ts';

if (!customElements.get('tessera-viewer')) customElements.define('tessera-viewer', TesseraViewer);
