import { useState, type ReactNode } from 'react';
import { selectSingle } from '../../workbench/files/open-dropped.ts';
import { workbench } from '../page-workbench.ts';
import { Button } from '../widgets/button.tsx';
import '../widgets/fields.css';
import './address-box.css';

/** The last address that failed. The empty page is replaced during a download, and the text should be there to correct. */
let failedAddress = '';

async function openAddress(typed: string): Promise<void> {
  failedAddress = typed;
  const { openUrls } = await import('../../workbench/files/open-urls.ts');
  // As in a browser's own box, a bare host means https.
  const address = /^[\w-]+(\.[\w-]+)+(:\d+)?\//.test(typed) ? `https://${typed}` : typed;
  const opened = await openUrls(workbench, [address], { upright: true });
  selectSingle(workbench, opened);
  if (opened.errors.length === 0) failedAddress = '';
}

/** Opens a file on the web, with the side files that it names. */
export function AddressBox({ autoFocus, onSubmit }: { autoFocus?: boolean; onSubmit?: () => void }): ReactNode {
  const [text, setText] = useState(failedAddress);
  const submit = (): void => {
    void workbench.jobs.alertOnFailure(workbench.jobs.track(openAddress(text.trim())));
    onSubmit?.();
  };
  return (
    <form className="address-box" action={submit}>
      <input
        className="text-box"
        aria-label="Address of a file"
        placeholder="Paste a file’s address, https://…"
        inputMode="url"
        autoCapitalize="none"
        spellCheck={false}
        autoFocus={autoFocus}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Button type="submit" disabled={text.trim() === ''}>
        Fetch
      </Button>
    </form>
  );
}
