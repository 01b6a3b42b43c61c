import { useEffect, useState, type ReactNode } from 'react';
import { ListField } from '../../display/packet-list';
import type { ListRow } from '../../engine/api/types';
import { commandEntry, timeFormatEntries } from '../commands/commands';
import { NoMatches } from '../filter/NoMatches';
import { Grid } from '../lists/Grid';
import type { Arranging } from '../lists/GridHeader';
import { changeHabits, useHabit } from '../state/habits';
import { showProblem } from '../state/messages';
import { selectFrame, showPacketInFlow } from '../state/view';
import { ask, useStatus } from '../state/workspace';
import { openContextMenu, type Point } from '../widgets/ContextMenu';
import { moved } from '../widgets/arrays';
import { Placeholder } from '../widgets/Placeholder';
import { listColumns } from './list-columns';
import { sortBy } from './list-sort';
import { rowMenu } from './menus';
import { useRowRange } from './packet-actions';
import type { SelectedPacket } from './use-selected-packet';

export function PacketList({
  selected: { frame, packet },
}: {
  readonly selected: SelectedPacket;
}): ReactNode {
  const { display, isFollowing } = useStatus();
  const { sort } = display;
  const saved = useHabit('columns');
  const time = useHabit('timeFormat');
  const rules = useHabit('colouring').filter(({ enabled }) => enabled);
  const { rows } = useRowRange();
  /** The columns while one is being dragged wider. They are saved when it is let go. */
  const [resizing, setResizing] = useState<typeof saved | null>(null);
  const columns = resizing ?? saved;

  // Rows then stand for other packets.
  useEffect(() => () => useRowRange.setState({ rows: null }), [display.filter, sort.field, sort.descending]);

  const arranging: Arranging = {
    onResize(index, width, isFinal) {
      const resized = saved.with(index, { ...saved[index], width });
      setResizing(isFinal ? null : resized);
      if (isFinal) changeHabits({ columns: resized });
    },
    onMove: (index, to) => changeHabits({ columns: moved(saved, index, to) }),
    onMenu(index, at) {
      const column = saved[index];
      openContextMenu(at, [
        { title: 'Sort Ascending', run: () => sortBy(column.field, false) },
        { title: 'Sort Descending', run: () => sortBy(column.field, true) },
        ...(column.field === ListField.time ? [{ title: 'Time Format', entries: timeFormatEntries() }] : []),
        {
          title: 'Reset Width',
          startsGroup: true,
          isDisabled: column.width === undefined,
          run: () => changeHabits({ columns: saved.with(index, { ...column, width: undefined }) }),
        },
        {
          title: 'Remove Column',
          isDisabled: saved.length === 1,
          run: () => changeHabits({ columns: saved.toSpliced(index, 1) }),
        },
        commandEntry('columns'),
      ]);
    },
  };

  function onMenu(row: ListRow, at: Point, column?: number): void {
    const field = column === undefined ? ListField.source : columns[column].field;
    ask('packet', { frame: row.frame }).then(
      (detail) => openContextMenu(at, rowMenu(row, detail, field)),
      showProblem,
    );
  }

  return (
    <Grid
      label="Packets"
      query="packets"
      params={{
        fields: columns.map(({ field }) => field),
        time,
        colouring: rules.map(({ filter }) => filter),
      }}
      columns={listColumns(columns, time)}
      rowPixels={22}
      sorting={{
        key: sort.field,
        descending: sort.descending,
        onSort: (field) => sortBy(field, field === sort.field && !sort.descending),
      }}
      arranging={arranging}
      range={{ rows, onChange: (range) => useRowRange.setState({ rows: range }) }}
      selected={frame === null ? null : packet?.frame === frame ? packet.row : undefined}
      onSelect={(row) => selectFrame(row.frame)}
      onActivate={(row) => row.flow !== null && showPacketInFlow(row.frame, row.flow, row.timeNs)}
      onMenu={onMenu}
      rowClass={({ rule, marked }) =>
        marked ? 'marked' : rule === null ? undefined : `tinted ${rules[rule]?.colour}`
      }
      sticksToEnd={isFollowing}
      takesFocus
      empty={
        <NoMatches noun="packet">
          {isFollowing ? (
            <Placeholder title="Waiting for packets" />
          ) : (
            <Placeholder title="This capture holds no packets">
              Check the interface and the filter that it was taken with.
            </Placeholder>
          )}
        </NoMatches>
      }
    />
  );
}
