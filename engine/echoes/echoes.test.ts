import { expect, test } from 'vitest';
import { pcapOf } from '../../testing/capture-files';
import { inspect } from '../../testing/in-process';
import { bytesOf, hex, overIpv4 } from '../../testing/literal-frames';
import { ipv4Fragment } from '../../testing/network-literals';

const request = (sequence) => overIpv4(1, '0800 0000 0007', hex(sequence, 2));
const reply = (sequence) => request(sequence).with(29, 2).with(33, 1).with(34, 0);
const pairs = (frames) =>
  inspect(pcapOf(frames)).fields('icmp.resp_in', 'icmp.resp_to', 'icmp.resptime', 'icmp.no_resp');

test('a request is paired with its first reply', () => {
  expect(pairs([request(1), request(2), reply(1), reply(1), reply(3)])).toEqual([
    ['3', '', '', ''],
    ['', '', '', '1'],
    ['', '1', '0.002', ''],
    ['', '', '', ''],
    ['', '', '', ''],
  ]);
});

test('a request to a group is not called unanswered', () => {
  expect(pairs([request(1).with(30, 224)])).toEqual([['', '', '', '']]);
});

test('a fragmented request is paired in its last frame', () => {
  const fragments = [
    ipv4Fragment(1, 5, 0, true, bytesOf('0800 0000 0007 0001')),
    ipv4Fragment(1, 5, 8, false, bytesOf('00')),
  ];
  expect(pairs([...fragments, reply(1)]).map(([replyIn, requestIn]) => replyIn + requestIn)).toEqual([
    '',
    '3',
    '2',
  ]);
});
