/** What can be done to a field of the tree. */
import { MAX_GRAPHS } from '../../display/graph';
import { ListField } from '../../display/packet-list';
import type { PacketDetail } from '../../engine/api/types';
import { changeHabits, habit } from '../state/habits';
import { showNews } from '../state/messages';
import { goTo } from '../state/view';
import { useStatistics } from '../statistics/statistics-state';
import { indexFields, type KeyedField } from './field-index';
import { setExpanded, useFields } from './field-state';
import { withSelectedPacket } from './packet-actions';

export const decodeBase64 = (base64: string): Uint8Array =>
  Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

export const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export const bytesOf = ({ buffers }: PacketDetail, { buffer, start, length }: KeyedField): Uint8Array =>
  decodeBase64(buffers[buffer].base64).subarray(start, start + length);

export function withSelectedField(use: (field: KeyedField, packet: PacketDetail) => void): void {
  withSelectedPacket((packet) => {
    const field = indexFields(packet.tree).byKey.get(useFields.getState().selectedKey ?? '');
    if (field) use(field, packet);
    else showNews('Select a field in the tree first.');
  });
}

/** The new column goes before Info, which takes the spare width. */
export function applyAsColumn({ name, title }: KeyedField): void {
  const columns = habit('columns');
  if (columns.some(({ field }) => field === name)) return showNews(`${name} is a column already.`);
  const info = columns.findIndex(({ field }) => field === ListField.info);
  changeHabits({ columns: columns.toSpliced(info < 0 ? columns.length : info, 0, { title, field: name }) });
  goTo({ screen: 'packets' });
}

export function plotField({ name }: KeyedField): void {
  const others = habit('graphs').filter(({ field }) => field !== name);
  changeHabits({
    graphs: [{ filter: '', measure: 'average' as const, field: name }, ...others].slice(0, MAX_GRAPHS),
  });
  useStatistics.setState({ tab: 'graph' });
  goTo({ screen: 'statistics' });
}

export const expandAll = (isOpen: boolean): void =>
  withSelectedPacket(({ tree }) => setExpanded([...indexFields(tree).byKey.values()], isOpen));
