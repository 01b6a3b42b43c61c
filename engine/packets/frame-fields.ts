import type { FieldInfo, FieldValue } from '../../dissectors/core/field';
import { generatedNode, type TreeNode } from '../../dissectors/core/node';
import { formatUtc } from '../../display/units';
import { NO_LINK_TYPE, type RereadRecord } from '../capture/record';

export const frameFields = {
  frame: { name: 'frame', title: 'Frame', type: 'protocol' },
  section: { name: 'frame.section_number', title: 'Section', type: 'uint' },
  interfaceId: { name: 'frame.interface_id', title: 'Interface', type: 'uint' },
  interfaceName: { name: 'frame.interface_name', title: 'Interface name', type: 'string' },
  interfaceDescription: {
    name: 'frame.interface_description',
    title: 'Interface description',
    type: 'string',
  },
  linkType: { name: 'frame.link_type', title: 'Link type', type: 'uint' },
  comment: { name: 'frame.comment', title: 'Comment', type: 'string' },
  utc: { name: 'frame.time_utc', title: 'Arrival', type: 'string' },
  epoch: { name: 'frame.time_epoch', title: 'Since 1970', type: 'time' },
  delta: { name: 'frame.time_delta', title: 'Since the previous frame', type: 'time' },
  relative: { name: 'frame.time_relative', title: 'Since the first frame', type: 'time' },
  invalidTime: {
    name: 'frame.time_invalid',
    title: 'The timestamp’s fraction was a second or more, and was carried over',
    type: 'none',
    severity: 'warning',
  },
  number: { name: 'frame.number', title: 'Number', type: 'uint' },
  wireBytes: { name: 'frame.len', title: 'Length on the wire', type: 'uint', unit: 'bytes' },
  capturedBytes: { name: 'frame.cap_len', title: 'Length captured', type: 'uint', unit: 'bytes' },
  shortWireLength: {
    name: 'frame.len_lt_caplen',
    title: 'The file gives a length on the wire below the length captured',
    type: 'none',
    severity: 'warning',
  },
} as const satisfies Record<string, FieldInfo>;

/** Nanoseconds since 1970; undefined where there is no timestamp. */
export interface FrameTimes {
  readonly own?: bigint;
  readonly previous?: bigint;
  readonly first?: bigint;
}

/** The tree's first node: what the file says about a frame. */
export function frameNode(
  frame: number,
  { record, comments, sectionNumber }: RereadRecord,
  times: FrameTimes,
): TreeNode {
  const children: TreeNode[] = [];
  const add = (field: FieldInfo, value: FieldValue, generated = false): void => {
    if (value !== undefined) children.push(generatedNode(field, value, { generated }));
  };
  const { source, wireBytes, capturedBytes } = record;
  add(frameFields.section, sectionNumber);
  add(frameFields.interfaceId, source.id);
  add(frameFields.interfaceName, source.name);
  add(frameFields.interfaceDescription, source.description);
  if (source.linkType !== NO_LINK_TYPE) add(frameFields.linkType, source.linkType);
  for (const comment of comments) add(frameFields.comment, comment);
  if (times.own !== undefined) {
    add(frameFields.utc, formatUtc(times.own));
    add(frameFields.epoch, times.own);
    add(frameFields.delta, times.own - (times.previous ?? times.own), true);
    add(frameFields.relative, times.own - (times.first ?? times.own), true);
    if (record.nanoseconds >= 1e9) add(frameFields.invalidTime, 1, true);
  }
  add(frameFields.number, frame);
  add(frameFields.wireBytes, wireBytes);
  add(frameFields.capturedBytes, capturedBytes);
  if (wireBytes < capturedBytes) add(frameFields.shortWireLength, 1, true);
  return {
    field: frameFields.frame,
    value: undefined,
    buffer: 0,
    start: 0,
    length: capturedBytes,
    children,
    text: `Frame ${frame}: ${wireBytes} bytes on the wire, ${capturedBytes} captured`,
  };
}
