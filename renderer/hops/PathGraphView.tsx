import { useState, type CSSProperties, type ReactNode } from 'react';
import { formatBytes, plural } from '../../display/units';
import type { HopMeasure, HopsDetail } from '../../engine/api/types';
import { useSize } from '../widgets/hooks';
import { layOut, MIN_ROW_PIXELS, tiersOf, type Box } from './graph-layout';
import { FIGURE_TITLES, heatColour, portFigure, portTitle } from './heat';
import { selectPort } from './hops-state';

const LINK_PIXELS = { least: 1.5, most: 7 } as const;

function curve(from: Box, to: Box): string {
  const [startX, endX] = [from.x + from.width, to.x];
  const bend = Math.max(30, Math.abs(endX - startX) / 2);
  return `M${startX} ${from.y}C${startX + bend} ${from.y} ${endX - bend} ${to.y} ${endX} ${to.y}`;
}

/** Beside the link's middle, on the side that its bend leaves free. */
function labelPlace(from: Box, to: Box): CSSProperties {
  const rise = Math.sign(Math.round((from.y - to.y) / 8));
  const translate =
    rise === 0 ? '-50% calc(-100% - 7px)' : `calc(-100% - 4px) ${rise > 0 ? 'calc(-100% - 2px)' : '2px'}`;
  return { left: (from.x + from.width + to.x) / 2, top: (from.y + to.y) / 2, translate };
}

/** Nodes differ at the end of their labels, as in "Interface 101", so a narrow box cuts the start short instead. */
function NodeLabel({ label }: { readonly label: string }): ReactNode {
  const tail = / ?[^ ]{1,6}$/.exec(label)?.[0] ?? '';
  return (
    <>
      <span>{label.slice(0, label.length - tail.length)}</span>
      <span>{tail}</span>
    </>
  );
}

interface Props {
  readonly detail: HopsDetail;
  readonly measure: HopMeasure;
  readonly selected: number | null;
}

/** Nodes by tier; a link's width is its traffic and its colour the figure of the port that it leaves by. */
export function PathGraphView({ detail: { graph, ports, overview }, measure, selected }: Props): ReactNode {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const { width, height: roomPixels } = useSize(element);
  const height = Math.max(
    roomPixels,
    12 + MIN_ROW_PIXELS * Math.max(0, ...tiersOf(graph).map((tier) => tier.length)),
  );
  const boxes = layOut(graph, width, height);
  const mostBytes = Math.max(1, ...graph.links.map(({ bytes }) => bytes));
  const top = Math.max(0, ...ports.map((port) => portFigure(port, measure)?.value ?? 0));
  const links = graph.links
    .filter(({ from, to }) => boxes.has(from) && boxes.has(to))
    .map((link) => {
      const port = ports.find(({ id }) => id === link.port);
      return {
        ...link,
        summary: port,
        figure: port && portFigure(port, measure),
        start: boxes.get(link.from)!,
        end: boxes.get(link.to)!,
      };
    })
    .toSorted((a, b) => (a.figure?.value ?? -1) - (b.figure?.value ?? -1));
  const labelled = [...new Set([overview.hottest, selected])].flatMap(
    (id) => links.findLast(({ port }) => port !== null && port === id) ?? [],
  );

  return (
    <div className="path-graph" ref={setElement} tabIndex={height > roomPixels ? 0 : undefined}>
      <svg width={width} height={height} role="img" aria-label="Path graph">
        {links.map(({ summary, figure, start, end, bytes, packets }, index) => {
          const strokeWidth =
            LINK_PIXELS.least + ((LINK_PIXELS.most - LINK_PIXELS.least) * bytes) / mostBytes;
          const d = curve(start, end);
          const traffic = `${plural(packets, 'packet')}, ${formatBytes(bytes)}`;
          return (
            <g
              key={index}
              className={summary ? 'port-link' : undefined}
              onClick={() => summary && selectPort(summary.id)}
            >
              <title>
                {summary
                  ? `${portTitle(summary)}: ${traffic}; ${FIGURE_TITLES[measure]} ${figure?.text ?? 'unknown'}`
                  : traffic}
              </title>
              <path
                d={d}
                className={summary?.id === selected ? 'halo selected' : 'halo'}
                strokeWidth={strokeWidth + 7}
              />
              {figure && <path d={d} className="edge" strokeWidth={strokeWidth + 1.5} />}
              <path
                d={d}
                className={figure ? undefined : 'unmeasured'}
                strokeWidth={strokeWidth}
                style={figure ? { stroke: heatColour(figure.value / top) } : undefined}
              />
            </g>
          );
        })}
        {graph.nodes.map(({ id, label, isHost }) => {
          const box = boxes.get(id)!;
          return (
            <foreignObject
              key={id}
              x={box.x}
              y={box.y - box.height / 2}
              width={box.width}
              height={box.height}
            >
              <div
                className={isHost ? 'node host' : 'node'}
                title={label}
                style={{ lineHeight: `${box.height - 2}px` }}
              >
                <NodeLabel label={label} />
              </div>
            </foreignObject>
          );
        })}
      </svg>
      {labelled.map(({ summary, figure, start, end }) => (
        <span
          key={summary!.id}
          className={summary!.id === overview.hottest ? 'link-label hottest' : 'link-label'}
          style={labelPlace(start, end)}
        >
          {[summary!.port_name, figure?.text].filter(Boolean).join(' · ') || summary!.node_name}
        </span>
      ))}
    </div>
  );
}
