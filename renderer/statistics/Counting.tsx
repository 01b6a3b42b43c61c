import type { ReactNode } from 'react';
import { isIndexing, useStatus } from '../state/workspace';
import { Pending, Placeholder } from '../widgets/Placeholder';
import type { Counted } from './use-counted';

/** Stands in for a statistic that is not there yet. */
export function Counting({
  counted: { result, error, countAgain },
}: {
  readonly counted: Counted<unknown>;
}): ReactNode {
  const status = useStatus();
  if (result === null)
    return <Placeholder title="Counting was cancelled" action={{ label: 'Count again', run: countAgain }} />;
  if (!error && isIndexing(status))
    return <Placeholder title="Counting starts when the capture has been read" />;
  return <Pending error={error} />;
}
