import type { ReactNode } from 'react';
import { Dialog } from '../widgets/dialog.tsx';
import { AddressBox } from './address-box.tsx';

export default function AddressDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Open an address" onClose={onClose}>
      <p className="hint">
        The file’s host must let other sites read it. Its page on GitHub, Dropbox or Hugging Face works too.
      </p>
      <AddressBox autoFocus onSubmit={onClose} />
    </Dialog>
  );
}
