import type { FieldInfo } from '../../dissectors/core/field';

const column = (name: string, title: string, ...later: string[]): FieldInfo => ({
  name: `_ws.col.${name}`,
  title: `${title} column`,
  type: 'string',
  also: later.map((spelling) => `_ws.col.${spelling}`),
});

/** The packet list's text, under the names of Wireshark 4.0 and of later versions. No tree holds these. */
export const columnFields = {
  number: column('No.', 'Number', 'number'),
  time: column('Time', 'Time', 'cls_time', 'time'),
  source: column('Source', 'Source', 'def_src', 'source'),
  destination: column('Destination', 'Destination', 'def_dst', 'destination'),
  protocol: column('Protocol', 'Protocol', 'protocol'),
  length: column('Length', 'Length', 'packet_length', 'length'),
  info: column('Info', 'Info', 'info'),
} as const;
