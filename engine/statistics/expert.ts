import type { FieldInfo, Severity } from '../../dissectors/core/field';
import type { Protocol } from '../../dissectors/core/protocol';
import type { Figures } from '../figures/figures';
import { originsIn } from '../packets/field-origins';
import { FieldReader } from '../packets/field-reader';
import type { Tally } from './tally';

export interface ExpertRow {
  severity: Severity;
  /** As the Protocol column spells it. */
  protocol: string;
  summary: string;
  /** Frames that have the field. */
  count: number;
  /** The field's name. */
  filter: string;
  /** The first of those frames, up to `FIRST_FRAMES`. */
  frames: number[];
}

export const FIRST_FRAMES = 100;
export const SEVERITIES_WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];

function protocolOf(field: FieldInfo, protocols: readonly Protocol[]): string {
  const [prefix] = field.name.split('.');
  const owner = protocols.find(({ info, column }) => column && info.name === prefix);
  return owner?.column ?? (prefix === '_ws' ? 'Frame' : prefix[0].toUpperCase() + prefix.slice(1));
}

/** The fields that deserve attention: worst first, then the most frequent. */
export function expertInformation(figures: Figures): Tally<ExpertRow[]> {
  const reader = new FieldReader(figures, [...originsIn(figures.capture.registry).notable]);
  const groups = new Map<string, { row: ExpertRow; lastFrame: number }>();
  function count(field: FieldInfo, frame: number): void {
    const { name, severity, title } = field;
    if (!severity) return;
    let group = groups.get(name);
    if (!group) {
      const protocol = protocolOf(field, figures.capture.registry.protocols);
      group = {
        row: { severity, protocol, summary: title, count: 0, filter: name, frames: [] },
        lastFrame: 0,
      };
      groups.set(name, group);
    }
    if (group.lastFrame === frame) return;
    group.lastFrame = frame;
    if (group.row.count++ < FIRST_FRAMES) group.row.frames.push(frame);
  }
  const rank = ({ severity }: ExpertRow): number => SEVERITIES_WORST_FIRST.indexOf(severity);
  return {
    add(frame) {
      for (const found of reader.read(frame)) for (const { field } of found) count(field, frame);
    },
    result: () =>
      [...groups.values()]
        .map(({ row }) => structuredClone(row))
        .sort((a, b) => rank(a) - rank(b) || b.count - a.count),
  };
}
