import { CircleAlert, Rotate3d, Ruler, TriangleAlert, X, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismissOffers } from '../../workbench/offers.ts';
import { attempt } from '../attempt.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import './notices.css';

const ICONS: Record<NoticeProps['kind'], LucideIcon> = { error: CircleAlert, warning: TriangleAlert, offer: Ruler };

interface NoticeProps {
  readonly onDismiss: () => void;
  readonly kind: 'error' | 'warning' | 'offer';
  readonly icon?: LucideIcon;
  readonly message: string;
  readonly children?: ReactNode;
}

/** It stays until dismissed: nobody should have to read an error against the clock. */
function Notice({ kind, icon: Icon = ICONS[kind], message, children, onDismiss }: NoticeProps): ReactNode {
  return (
    <div className="popup notice" data-kind={kind} role={kind === 'error' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <p>{message}</p>
      {children}
      <Button variant="ghost" icon={X} aria-label="Dismiss" data-square onClick={onDismiss} />
    </div>
  );
}

function dismissAll(): void {
  workbench.jobs.dismissAlerts(() => true);
  dismissOffers(workbench, () => true);
}

export function Notices(): ReactNode {
  const alerts = useSession((session) => session.alerts);
  const offers = useSession((session) => session.offers);
  const all = [...alerts, ...offers];
  // Listed from the bottom up, which keeps a long list scrolled to its foot.
  return (
    <div className="notices">
      {all.length > 2 && (
        <button className="popup dismiss-all" onClick={dismissAll}>
          Clear all {all.length}
        </button>
      )}
      {alerts.toReversed().map(({ id, severity, message }) => (
        <Notice
          key={id}
          onDismiss={() => workbench.jobs.dismissAlerts((alert) => alert.id === id)}
          kind={severity}
          message={message}
        />
      ))}
      {offers.map(({ id, isAboutUp, message, action, accept }) => (
        <Notice
          key={id}
          onDismiss={() => dismissOffers(workbench, (offer) => offer.id === id)}
          kind="offer"
          icon={isAboutUp ? Rotate3d : undefined}
          message={message}
        >
          <Button onClick={() => attempt(accept)}>{action}</Button>
        </Notice>
      ))}
    </div>
  );
}
