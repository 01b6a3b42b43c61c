import { choiceSetting, numbersSetting, type TraceFormat } from '../../../core';
import { amountSetting, markerSetting, queueUnitSetting } from '../settings';

export const ipProtocolSetting = numbersSetting(
  'ifa.ip.proto',
  'IP protocol numbers that carry IFA.',
  255,
  [253],
);

export const recordSetting = choiceSetting(
  'ifa.record',
  'The layout of IFA’s hop records. auto reads those that name Trident 3’s namespace, and leaves others as bytes.',
  ['auto', 'trident3', 'nvidia', 'probe', 'raw'],
);

export const queueWordSetting = choiceSetting(
  'ifa.queue_word',
  'Which opaque word of a Trident 3 record the switches fill with the queue’s depth.',
  ['none', '1', '2', '3'],
);

export const ifaQueueUnitSetting = queueUnitSetting(
  'ifa.queue_unit',
  'The unit of the word that ifa.queue_word names.',
);

export const linkSpeedSetting = amountSetting(
  'ifa.link_gbps',
  'The speed of a link whose IFA record gives none, in Gb/s.',
);

export const probeMarkerSetting = markerSetting(
  'ifa.probe.marker',
  'The 64-bit marker that begins a Broadcom probe.',
  'aaaaaaaabbbbbbbb',
);

export const ifaFormat: TraceFormat = {
  name: 'ifa',
  title: 'Inband Flow Analyzer',
  settings: [recordSetting, queueWordSetting, ifaQueueUnitSetting, linkSpeedSetting],
};
