import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface ObjectTitleProps {
  readonly icon: LucideIcon;
  readonly name: string;
  readonly kind: string;
  readonly children?: ReactNode;
}

/** The first section of the Object tab. */
export function ObjectTitle({ icon: Icon, name, kind, children }: ObjectTitleProps): ReactNode {
  return (
    <section className="section">
      <div className="object-title">
        <Icon aria-hidden />
        <div>
          <h2 className="truncate" title={name}>
            {name}
          </h2>
          <p className="hint">{kind}</p>
        </div>
      </div>
      {children}
    </section>
  );
}
