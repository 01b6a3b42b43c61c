import { Component, type ReactNode } from 'react';
import { messageOf } from '../requests/client';
import { resetView } from '../state/view';
import { Placeholder } from '../widgets/Placeholder';

/** A fault in one screen leaves the rest of the app, and a way back, in place of a blank window. */
export class FaultBoundary extends Component<{ readonly children: ReactNode }, { readonly fault?: string }> {
  override state: { readonly fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    const run = (): void => {
      resetView();
      this.setState({ fault: undefined });
    };
    return (
      <Placeholder
        title="Spindrift hit an internal error"
        action={{ label: 'Back to the Overview', run }}
        isError
      >
        {this.state.fault}
      </Placeholder>
    );
  }
}
