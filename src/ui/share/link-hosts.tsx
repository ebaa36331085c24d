import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../stores.ts';
import { Tooltip } from '../widgets/tooltip.tsx';

/** Names the other hosts that a link loads from, from before the first request on. */
export function LinkHosts(): ReactNode {
  const hosts = useSession(({ linkHosts }) => linkHosts).join(', ');
  if (hosts === '') return null;
  return (
    <Tooltip text={`This link loads files from ${hosts}. They can see that you opened it.`} side="top">
      <span className="status-item" role="status">
        <Globe aria-hidden />
        <span className="truncate">Loads from {hosts}</span>
      </span>
    </Tooltip>
  );
}
