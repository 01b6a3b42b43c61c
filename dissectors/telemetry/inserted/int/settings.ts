import { booleanSetting, choiceSetting, numbersSetting, type TraceFormat } from '../../../core';
import { amountSetting, markerSetting, queueUnitSetting } from '../settings';

export const portSetting = numbersSetting(
  'int.udp.port',
  'UDP destination ports that mean INT follows.',
  65535,
  [],
);

export const dscpSetting = numbersSetting(
  'int.dscp',
  'DSCP values that mean INT follows TCP or UDP.',
  63,
  [],
);

export const dscpBitsSetting = numbersSetting(
  'int.dscp_bits',
  'Masks of DSCP bits that, when all are set, mean INT follows TCP or UDP.',
  63,
  [],
);

export const intMarkerSetting = markerSetting(
  'int.marker',
  'The 64-bit marker between TCP or UDP and INT.',
  '',
);

export const greSetting = numbersSetting(
  'int.gre.proto',
  'GRE protocol types that mean INT follows.',
  65535,
  [0x4569],
);

export const reportPortSetting = numbersSetting(
  'int.report.udp.port',
  'UDP destination ports of telemetry reports.',
  65535,
  [],
);

export const guessSetting = booleanSetting(
  'int.guess',
  'Recognise INT and its reports on customary ports and DSCP values, where the bytes fit exactly.',
  true,
);

export const timeUnitSetting = choiceSetting(
  'int.time_unit',
  'The unit of INT timestamps and hop latency. Tofino uses ns, and bmv2 us.',
  ['raw', 'ns', 'us'],
  { µs: 'us' },
);

export const intQueueUnitSetting = queueUnitSetting(
  'int.queue_unit',
  'The unit of INT queue and buffer occupancy. Tofino counts cells of 80 bytes, and bmv2 packets.',
);

export const utilisationSetting = amountSetting(
  'int.utilisation_scale',
  'The INT egress utilisation that means a full link, such as 100.',
);

export const intFormat: TraceFormat = {
  name: 'int',
  title: 'P4 INT',
  settings: [timeUnitSetting, intQueueUnitSetting, utilisationSetting],
};
