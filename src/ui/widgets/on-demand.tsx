import { TriangleAlert } from 'lucide-react';
import { Component, Suspense, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import { Placeholder } from './section.tsx';

/** Holds a panel whose code is fetched when it is first shown. If that fails, the rest of the page goes on working. */
export class OnDemand extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (failure === undefined) return <Suspense>{this.props.children}</Suspense>;
    return (
      <Placeholder icon={TriangleAlert}>
        This panel could not be shown. Reload the page to try again. {failure}
      </Placeholder>
    );
  }
}
