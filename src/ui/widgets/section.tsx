import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import './section.css';

/** A titled group of a side panel. */
export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section">
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}

/** Controls that most people never need, closed at first. */
export function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="fold">
      <summary>
        <ChevronRight aria-hidden />
        {title}
      </summary>
      <div className="rows">{children}</div>
    </details>
  );
}

/** A label beside a control, in line with the rows of `Fields`. */
export function Row({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="row">
      <span>{label}</span>
      {children}
    </div>
  );
}

/** Read-only values by name. */
export function Facts({ facts }: { facts: readonly (readonly [name: string, value: string])[] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What a panel says while it has nothing to show. */
export function Placeholder({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <div className="placeholder hint">
      <Icon aria-hidden />
      <p>{children}</p>
    </div>
  );
}

/** A remark that deserves a second look. */
export function Callout({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <div className="callout">
      <Icon aria-hidden />
      <p>{children}</p>
    </div>
  );
}
