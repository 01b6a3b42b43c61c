import type { ReactNode } from 'react';
import { useStatus } from '../state/workspace';
import { Placeholder } from '../widgets/Placeholder';
import { applyFilter } from './filter-state';

/** For an empty list: blames the filter if there is one, and otherwise shows `children`. */
export function NoMatches({
  noun,
  children,
}: {
  readonly noun: string;
  readonly children?: ReactNode;
}): ReactNode {
  const { display, tasks } = useStatus();
  if (display.filter === '') return children;
  if (tasks.some(({ name }) => name === 'filter'))
    return <Placeholder title={`No ${noun} has matched so far`} />;
  return (
    <Placeholder
      title={`No ${noun} matches the filter`}
      action={{ label: 'Show everything', run: () => applyFilter('') }}
    />
  );
}
