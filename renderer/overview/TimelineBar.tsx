import type { CSSProperties, ReactNode } from 'react';
import type { TimeWindow } from '../../display/track';
import { formatInstant } from '../../display/units';
import type { FlowRow } from '../../engine/api/types';
import { spanOf } from '../plots/viewport';

function Segment({
  span,
  window,
  className,
}: {
  readonly span: TimeWindow;
  readonly window: TimeWindow;
  readonly className: string;
}): ReactNode {
  const [startNs, endNs] = [Math.max(span.startNs, window.startNs), Math.min(span.endNs, window.endNs)];
  if (endNs < startNs) return null;
  const percent = (ns: number): string => `${(100 * ns) / spanOf(window)}%`;
  const style: CSSProperties = { left: percent(startNs - window.startNs), width: percent(endNs - startNs) };
  return <i className={className} style={style} />;
}

/** A flow's life within the time window, and when in it a loss was being recovered. */
export function TimelineBar({
  row: { life, recovering },
  window,
}: {
  readonly row: FlowRow;
  readonly window: TimeWindow;
}): ReactNode {
  if (!life) return null;
  const description = `From ${formatInstant(life.startNs)} to ${formatInstant(life.endNs)}`;
  return (
    <div className="timeline" role="img" aria-label={description} title={description}>
      <Segment span={life} window={window} className="life" />
      {recovering.map((span) => (
        <Segment key={span.startNs} span={span} window={window} className="recovering" />
      ))}
    </div>
  );
}

export const TimelineLegend = (): ReactNode => (
  <span className="timeline-legend">
    Timeline <i className="life" /> active <i className="recovering" /> recovering
  </span>
);
