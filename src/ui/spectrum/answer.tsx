import type { ReactNode } from 'react';

interface AnswerProps {
  readonly headline: string;
  /** A button to go under the words. */
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

/** A finding in plain words. In a pane, it stands to the left of its plot. */
export function Answer({ headline, action, children }: AnswerProps): ReactNode {
  return (
    <div className="spectrum-answer">
      <h3>{headline}</h3>
      <p>{children}</p>
      {action}
    </div>
  );
}
