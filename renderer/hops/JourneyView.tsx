import './hops.css';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { formatDuration, formatPercent, NOT_KNOWN } from '../../display/units';
import type { Journey, JourneyHop, PacketDetail } from '../../engine/api/types';
import { goTo } from '../state/view';
import { DELAY_MEANINGS, formatQueue, heatColour } from './heat';
import { selectPort } from './hops-state';

const KIND_NOTES: Readonly<Record<Journey['kind'], string>> = {
  live: '',
  clone: ', in a switch’s copy of the packet',
  probe: ', in a probe',
  echo: ' of the data that this acknowledges',
  report: ' of the packet that this reports',
};

/** A negative time is a clock offset, which takes no room on the time line. */
const lengthOf = (ns: number | null): number => Math.max(0, ns ?? 0);

function stateOf({ queueDepth, queueUnit, utilisation, loadLevel, dropped }: JourneyHop): string {
  if (dropped) return 'dropped';
  if (queueDepth !== null) return formatQueue(queueDepth, queueUnit);
  return utilisation !== null
    ? formatPercent(100 * utilisation)
    : loadLevel !== null
      ? `load ${loadLevel}`
      : NOT_KNOWN;
}

function showPort(port: number): void {
  selectPort(port);
  goTo({ screen: 'hops' });
}

function Waterfall({ journey: { title, kind, hops, notes } }: { readonly journey: Journey }): ReactNode {
  const spans = hops.map((hop) => lengthOf(hop.linkNs) + lengthOf(hop.delayNs));
  const before = (count: number): number => spans.slice(0, count).reduce((sum, ns) => sum + ns, 0);
  const totalNs = before(hops.length);
  const longestNs = Math.max(...hops.map((hop) => lengthOf(hop.delayNs)));
  const kinds = [...new Set(hops.flatMap(({ delayKind, delayNs }) => (delayNs !== null && delayKind) || []))];
  const percent = (ns: number): string => `${(100 * ns) / (totalNs || 1)}%`;
  return (
    <>
      {hops.length > 0 && (
        <table aria-label={`Journey: ${title}`}>
          <thead>
            <tr>
              <th colSpan={2}>
                {title} hops{KIND_NOTES[kind]}
                {totalNs > 0 &&
                  ` · ${formatDuration(totalNs)} ${kinds.includes('queue') ? 'estimated' : 'measured'} in all`}
              </th>
              <th className="numeric">Delay</th>
              <th className="numeric" title="The port’s median delay">
                Usual
              </th>
              <th className="numeric">Queue</th>
            </tr>
          </thead>
          <tbody>
            {hops.map((hop, index) => (
              <tr key={index}>
                <td>
                  <Button className="link" onPress={() => showPort(hop.port)}>
                    {[hop.nodeName, hop.portName].filter(Boolean).join(', ')}
                  </Button>
                </td>
                <td className="waterfall">
                  <div>
                    {lengthOf(hop.linkNs) > 0 && (
                      <i
                        className="link-time"
                        title={`${formatDuration(hop.linkNs!)} on the link`}
                        style={{ left: percent(before(index)), width: percent(hop.linkNs!) }}
                      />
                    )}
                    {hop.delayNs !== null && hop.delayNs >= 0 && (
                      <i
                        title={`${formatDuration(hop.delayNs)}${hop.delayKind ? `: ${DELAY_MEANINGS[hop.delayKind]}` : ''}`}
                        style={{
                          left: percent(before(index) + lengthOf(hop.linkNs)),
                          width: percent(hop.delayNs),
                          background: heatColour(0.25 + (0.75 * hop.delayNs) / (longestNs || 1)),
                        }}
                      />
                    )}
                  </div>
                </td>
                <td className="numeric">{hop.delayNs === null ? NOT_KNOWN : formatDuration(hop.delayNs)}</td>
                <td className="numeric muted">
                  {hop.typicalDelayNs === null ? NOT_KNOWN : formatDuration(hop.typicalDelayNs)}
                </td>
                <td className="numeric">{stateOf(hop)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {kinds.length > 0 && (
        <p className="muted">Delay: {kinds.map((each) => DELAY_MEANINGS[each]).join(', or ')}.</p>
      )}
      {hops.some(({ linkNs }) => lengthOf(linkNs) > 0) && (
        <p className="muted">A thin line is time on the link before a node.</p>
      )}
      {notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
    </>
  );
}

export const hasJourney = ({ journeys, intendedPath }: PacketDetail): boolean =>
  journeys.length + intendedPath.length > 0;

/** The selected packet's way through the fabric, hop by hop. */
export function JourneyView({
  packet: { journeys, intendedPath },
}: {
  readonly packet: PacketDetail;
}): ReactNode {
  return (
    <div className="journey" role="region" aria-label="Journey" tabIndex={0}>
      {journeys.map((journey, index) => (
        <Waterfall key={index} journey={journey} />
      ))}
      {intendedPath.length > 0 && (
        <p>
          <span className="muted">Intended path, not measured:</span> {intendedPath.join(' → ')}
        </p>
      )}
    </div>
  );
}
