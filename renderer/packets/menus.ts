/** The context menus of the packet list and the tree. */
import { ListField } from '../../display/packet-list';
import type { ListRow, PacketDetail } from '../../engine/api/types';
import { commandEntry } from '../commands/commands';
import { filterEntries } from '../filter/filter-menu';
import { copyText } from '../state/clipboard';
import { showPacketInFlow } from '../state/view';
import type { MenuEntry } from '../widgets/MenuEntries';
import { applyAsColumn, bytesOf, decodeBase64, hexOf, plotField } from './field-actions';
import { indexFields, type KeyedField } from './field-index';

const grouped = (entry: MenuEntry): MenuEntry => ({ ...entry, startsGroup: true });

function flowEntries({ frame, place, timeNs }: PacketDetail): MenuEntry[] {
  return [
    grouped({ ...commandEntry('followFlow'), isDisabled: !place }),
    { title: 'Show in Flow', isDisabled: !place, run: () => showPacketInFlow(frame, place!.flow, timeNs) },
  ];
}

const copyEntry = (title: string, text: string | undefined): MenuEntry => ({
  title,
  isDisabled: !text,
  run: () => copyText(text!),
});

const treeText = (fields: readonly KeyedField[], depth = 0): string =>
  fields
    .map(({ label, children }) => `${'    '.repeat(depth)}${label}\n${treeText(children, depth + 1)}`)
    .join('');

export function fieldMenu(field: KeyedField, packet: PacketDetail): MenuEntry[] {
  const hex = hexOf(bytesOf(packet, field));
  return [
    ...filterEntries(field.filter),
    { ...commandEntry('applyAsColumn'), run: () => applyAsColumn(field) },
    { title: 'Plot over Time', isDisabled: !field.isNumeric, run: () => plotField(field) },
    ...flowEntries(packet),
    grouped({
      title: 'Copy',
      entries: [
        copyEntry('Value', field.value ?? hex),
        copyEntry('Description', field.label),
        copyEntry('Field Name', field.name),
        copyEntry('As Filter', field.filter),
        copyEntry('Bytes as Hex', hex),
        copyEntry('Subtree as Text', treeText([field])),
      ],
    }),
    grouped(commandEntry('expandAll')),
    commandEntry('collapseAll'),
    commandEntry('decodeAs'),
  ];
}

/** The filter for a cell of the list. For an address it is that of the innermost header which has it. */
function cellFilter(row: ListRow, packet: PacketDetail, column: string): string | undefined {
  const { roots, byKey } = indexFields(packet.tree);
  const fields = [...byKey.values()];
  const address = (text: string, name: RegExp): string | undefined =>
    fields.findLast((field) => field.value === text && name.test(field.name))?.filter;
  switch (column) {
    case ListField.source:
      return address(row.source, /\.src\b/);
    case ListField.destination:
      return address(row.destination, /\.dst\b/);
    case ListField.protocol: {
      const named = roots.findLast(({ name }) => name === row.protocol.toLowerCase());
      return named?.filter ?? `${column} == ${JSON.stringify(row.protocol)}`;
    }
    case ListField.time:
      return fields.find(({ name }) => name === 'frame.time_relative')?.filter;
    case ListField.info:
      return `${column} == ${JSON.stringify(row.info)}`;
    default:
      return fields.find(({ name }) => name === column)?.filter;
  }
}

/** Selects both directions between the innermost addresses. */
function conversationFilter({ tree }: PacketDetail): string | undefined {
  const layer = tree.findLast(({ name }) => ['eth', 'ip', 'ipv6'].includes(name));
  const ends = layer?.children.filter(
    ({ name }) => name === `${layer.name}.src` || name === `${layer.name}.dst`,
  );
  return ends?.map(({ value }) => `${layer!.name}.addr == ${value}`).join(' && ');
}

export function rowMenu(row: ListRow, packet: PacketDetail, column: string): MenuEntry[] {
  return [
    { ...commandEntry('mark'), title: packet.marked ? 'Unmark' : 'Mark' },
    {
      ...commandEntry('timeReference'),
      title: packet.isReference ? 'Unset Time Reference' : 'Set Time Reference',
    },
    commandEntry('comment'),
    ...filterEntries(cellFilter(row, packet, column)).map((entry, index) =>
      index === 0 ? grouped(entry) : entry,
    ),
    { ...filterEntries(conversationFilter(packet))[0], title: 'Conversation Filter' },
    ...flowEntries(packet),
    grouped({
      title: 'Copy',
      entries: [
        { ...commandEntry('copyRows'), title: 'As Text' },
        { ...commandEntry('copyCsv'), title: 'As CSV' },
        copyEntry('Bytes as Hex', hexOf(decodeBase64(packet.buffers[0].base64))),
      ],
    }),
    commandEntry('exportPackets'),
    commandEntry('decodeAs'),
  ];
}
