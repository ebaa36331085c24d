import { ChevronRight, type LucideIcon } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { useReveal } from './reveal.ts';
import './section.css';

/** Scrolls to an element and tints it for a moment, so that the eye finds it. */
function pointOut(element: HTMLElement): void {
  element.scrollIntoView({ block: 'nearest' });
  element.animate({ backgroundColor: ['var(--accent-soft)', 'transparent'] }, { duration: 1200, easing: 'steps(6)' });
}

/** A titled group of a side panel. */
export function Section({
  title,
  name = title,
  action,
  children,
}: {
  title: string;
  /** What `reveal` knows it by, if its title varies. */
  name?: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const section = useRef<HTMLElement>(null);
  useReveal(name, () => pointOut(section.current!));
  return (
    <section className="section" ref={section}>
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
  const fold = useRef<HTMLDetailsElement>(null);
  useReveal(title, () => {
    fold.current!.open = true;
    pointOut(fold.current!);
  });
  return (
    <details className="fold" ref={fold}>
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
