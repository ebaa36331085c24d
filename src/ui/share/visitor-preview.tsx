import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import { VIEWER_PAGE } from '../../storage/links/published-page.ts';
import { appFileUrl } from '../../workbench/documents/address.ts';
import { previewShare, type PreviewedCopy } from '../../workbench/sharing/link.ts';
import { workbench } from '../page-workbench.ts';
import { Dialog } from '../widgets/dialog.tsx';

/** The viewer's own page, on the very files that would be published. Nothing is uploaded. */
export function VisitorPreview({ onClose }: { onClose: () => void }): ReactNode {
  const [copy, setCopy] = useState<PreviewedCopy>();
  const [failure, setFailure] = useState<string>();
  const [viewer, setViewer] = useState<Element | null>();
  useEffect(() => {
    const leaving = new AbortController();
    // The camera may have moved since the panel worked out what is sent.
    previewShare(workbench, { viewOnly: true, signal: leaving.signal }).then(setCopy, (error: unknown) => {
      if (!leaving.signal.aborted) setFailure(messageOf(error));
    });
    return () => leaving.abort();
  }, []);
  useEffect(() => {
    if (!copy || !viewer) return undefined;
    const src = URL.createObjectURL(new Blob([JSON.stringify(copy.document)], { type: 'application/json' }));
    Object.assign(viewer, { blobs: copy.blobs, src });
    return () => URL.revokeObjectURL(src);
  }, [copy, viewer]);
  return (
    <Dialog title="What a visitor gets" onClose={onClose}>
      {failure === undefined ? (
        <iframe
          className="share-visit"
          title="Preview"
          src={appFileUrl(VIEWER_PAGE).href}
          allow="fullscreen"
          onLoad={({ currentTarget }) => setViewer(currentTarget.contentDocument?.querySelector('tessera-viewer'))}
        />
      ) : (
        <p role="alert" className="share-error">
          {failure}
        </p>
      )}
    </Dialog>
  );
}
