/** What can be done to the selected packet or rows, from a key, a menu or the palette. */
import { create } from 'zustand';
import type { ActionInput, FrameChoice, PacketDetail, QueryInput } from '../../engine/api/types';
import { followFlow } from '../filter/filter-state';
import type { RowRange } from '../lists/Grid';
import { copyText } from '../state/clipboard';
import { habit } from '../state/habits';
import { showNews, showProblem } from '../state/messages';
import { goTo, selectFrame, showPacketInFlow, useView } from '../state/view';
import { act, ask } from '../state/workspace';

/** Several rows, chosen with Shift. The selected packet is at one end. */
export const useRowRange = create<{ rows: RowRange | null }>(() => ({ rows: null }));

let queue: Promise<unknown> = Promise.resolve();

/** Quick presses are taken in turn, each from where the one before it led. */
export function inTurn(action: () => Promise<unknown>): void {
  queue = queue.then(action).catch(showProblem);
}

export function withSelectedPacket(use: (packet: PacketDetail) => unknown): void {
  inTurn(async () => {
    const { frame } = useView.getState();
    return frame === null ? showNews('Select a packet first.') : use(await ask('packet', { frame }));
  });
}

export const oneFrame = (frame: number): FrameChoice => ({ kind: 'range', text: String(frame) });

export function selectedFrames(frame: number): FrameChoice {
  const { rows } = useRowRange.getState();
  return rows ? { kind: 'rows', ...rows } : oneFrame(frame);
}

/** Shows a packet where the user is, if that screen can show it. */
export function jumpTo(frame: number, packetFlow?: number): void {
  const { screen, flow } = useView.getState();
  useRowRange.setState({ rows: null });
  goTo({ frame, episodeRow: null, screen: screen === 'flow' && packetFlow === flow ? 'flow' : 'packets' });
}

const NO_NEIGHBOUR = {
  displayed: '',
  flow: 'No other displayed packet of this flow lies that way.',
  marked: 'No displayed packet is marked.',
} as const;

export function stepPacket(wanted: QueryInput<'neighbour'>['among'], by: 1 | -1): void {
  inTurn(async () => {
    const { frame, screen } = useView.getState();
    const among = screen === 'flow' && wanted === 'displayed' ? 'flow' : wanted;
    const next = await ask('neighbour', { frame: frame ?? undefined, by, among });
    if (next === null)
      return (
        NO_NEIGHBOUR[wanted] &&
        showNews(frame === null && among === 'flow' ? 'Select a packet first.' : NO_NEIGHBOUR[wanted])
      );
    useRowRange.setState({ rows: null });
    const staysHere = screen === 'flow' ? among === 'flow' : screen === 'packets' && among !== 'marked';
    return staysHere ? selectFrame(next) : jumpTo(next);
  });
}

export const annotate = (change: ActionInput<'annotate'>): void => inTurn(() => act('annotate', change));

export const toggleMark = (): void =>
  withSelectedPacket(({ frame, marked }) =>
    act('annotate', { frames: selectedFrames(frame), marked: !marked }),
  );

export const toggleTimeReference = (): void =>
  withSelectedPacket(({ frame, isReference }) =>
    act('annotate', { frames: oneFrame(frame), isReference: !isReference }),
  );

export const followSelectedFlow = (): void =>
  withSelectedPacket(({ place }) =>
    place ? followFlow(place.flow) : showNews('This packet is in no flow.'),
  );

export function copyRows(format: 'text' | 'csv'): void {
  withSelectedPacket(({ row }) => {
    const rows = useRowRange.getState().rows ?? (row === null ? null : { first: row, last: row });
    if (!rows) return showNews('The selected packet is not displayed.');
    const columns = habit('columns');
    const cells = {
      fields: columns.map(({ field }) => field),
      titles: columns.map(({ title }) => title),
      time: habit('timeFormat'),
    };
    return copyText(ask('rowsAsText', { ...rows, ...cells, format }).then(({ text }) => text));
  });
}

/** Shows a packet in its flow or, if it is in none, in the list. */
export function openPacket(frame: number): void {
  ask('packet', { frame }).then(({ place, timeNs }) => {
    if (place) showPacketInFlow(frame, place.flow, timeNs);
    else goTo({ screen: 'packets', frame });
  }, showProblem);
}
