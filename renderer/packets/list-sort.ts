import { ListField, type TimeFormat } from '../../display/packet-list';
import type { DisplayStatus } from '../../engine/api/types';
import { changeHabits, habit } from '../state/habits';
import { showProblem } from '../state/messages';
import { act, useWorkspace } from '../state/workspace';

export const sortBy = (field: string, descending: boolean): void =>
  void act('sort', { field, descending, time: habit('timeFormat') }).catch(showProblem);

/** A list that is sorted by time goes by what its Time column shows. */
export function chooseTimeFormat(timeFormat: TimeFormat): void {
  changeHabits({ timeFormat });
  const sort = useWorkspace.getState().status?.display.sort;
  if (sort?.field === ListField.time) sortBy(sort.field, sort.descending);
}

/** The engine starts in file order whenever it reads a capture again, as after Reload or Decode As. */
export function keepSortOnReload(): void {
  let last: { originId?: number; sort: DisplayStatus['sort'] } | undefined;
  useWorkspace.subscribe(({ app, status }, before) => {
    if (!status) return;
    const [previous, originId, { sort }] = [last, app?.capture?.originId, status.display];
    last = { originId, sort };
    if (before.status || !previous || previous.originId !== originId) return;
    const { field, descending } = previous.sort;
    if (field !== sort.field || descending !== sort.descending) sortBy(field, descending);
  });
}
