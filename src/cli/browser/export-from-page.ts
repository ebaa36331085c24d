import type { ExportFormat } from '../../ops/export-formats.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Session } from './session.ts';

/** A node of the page's scene as a file, in its own coordinates. */
export async function exportFromPage(
  session: Session,
  node: NodeId,
  format: ExportFormat,
): Promise<Uint8Array<ArrayBuffer>> {
  const inbox = session.inbox();
  await session.page.evaluate(
    async ({ node, format, url }) => {
      await fetch(url, { method: 'PUT', body: await window.tessera.export(node, format, { keepCoordinates: true }) });
    },
    { node, format, url: inbox.url },
  );
  return inbox.bytes();
}
