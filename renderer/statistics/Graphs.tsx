import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { GRAPH_MEASURES, MAX_GRAPHS, needsField, type Graph } from '../../display/graph';
import { ListEditor } from '../dialogs/ListEditor';
import { FilterInput } from '../filter/FilterInput';
import { jumpTo } from '../packets/packet-actions';
import { TrackStack } from '../plots/TrackStack';
import { useTimeAxis } from '../plots/use-time-axis';
import { changeHabits, useHabit } from '../state/habits';
import { useStatus } from '../state/workspace';
import { Placeholder } from '../widgets/Placeholder';
import { Select } from '../widgets/Select';
import { Counting } from './Counting';
import { useCounted } from './use-counted';

function Plots({ graphs }: { readonly graphs: readonly Graph[] }): ReactNode {
  const { extent, summary } = useStatus();
  const axis = useTimeAxis(extent);
  const counted = useCounted('graph', { graphs: [...graphs] });
  if (summary.duration_ns === null) return <Placeholder title="This capture has no timestamps to plot by" />;
  if (graphs.length === 0) return <Placeholder title="Nothing to plot">Add a graph below.</Placeholder>;
  return counted.result ? (
    <TrackStack of={{ query: 'graphTracks' }} axis={axis} onPick={jumpTo} />
  ) : (
    <Counting counted={counted} />
  );
}

/** Any filter or numeric field over time. */
export function Graphs(): ReactNode {
  const plotted = useHabit('graphs');
  const [edited, setEdited] = useState<readonly Graph[] | null>(null);
  return (
    <>
      <div className="pane">
        <Plots graphs={plotted} />
      </div>
      <form
        className="graph-editor"
        aria-label="Graphs"
        onSubmit={(event) => {
          event.preventDefault();
          if (edited) changeHabits({ graphs: edited });
          setEdited(null);
        }}
      >
        <ListEditor<Graph>
          noun="graph"
          items={edited ?? plotted}
          onChange={setEdited}
          blank={{ filter: '', measure: 'packets', field: '' }}
          maxItems={MAX_GRAPHS}
          headings={[
            ['Plot', '130px'],
            ['Field', '1fr'],
            ['Of the displayed packets that match', '1.4fr'],
          ]}
          inputs={({ filter, measure, field }, change) => (
            <>
              <Select
                label="Plot"
                options={GRAPH_MEASURES}
                value={measure}
                onChange={(chosen) => change({ measure: chosen })}
              />
              {needsField(measure) ? (
                <FilterInput
                  label="Field"
                  hint="A numeric field, such as uet.analysis.rtt"
                  isField
                  value={field}
                  onChange={(text) => change({ field: text })}
                />
              ) : (
                <span className="muted">None needed</span>
              )}
              <FilterInput
                label="Graph filter"
                hint="All"
                value={filter}
                onChange={(text) => change({ filter: text })}
              />
            </>
          )}
        />
        <Button className="button primary" type="submit" isDisabled={!edited}>
          Plot
        </Button>
      </form>
    </>
  );
}
