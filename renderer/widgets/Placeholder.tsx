import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';

interface Props {
  readonly title: string;
  /** What to do next. */
  readonly children?: ReactNode;
  readonly action?: { readonly label: string; readonly run: () => void };
  readonly isError?: boolean;
}

/** Stands where a view has nothing to show. */
export function Placeholder({ title, children, action, isError }: Props): ReactNode {
  return (
    <div className="placeholder" role={isError ? 'alert' : undefined}>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && (
        <Button className="button" onPress={action.run}>
          {action.label}
        </Button>
      )}
    </div>
  );
}

/** Fades in late, so that a quick answer shows no flash. */
export const Loading = (): ReactNode => <div className="placeholder loading">Loading…</div>;

export const Pending = ({ error }: { readonly error?: string }): ReactNode =>
  error ? (
    <Placeholder title="This cannot be shown" isError>
      {error}
    </Placeholder>
  ) : (
    <Loading />
  );
