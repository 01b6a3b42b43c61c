import { choiceSetting, numbersSetting } from '../core';

export const udpPortsSetting = numbersSetting(
  'uet.udp.port',
  'UDP destination ports that carry UET.',
  65535,
  [4793],
);

export const ipProtocolsSetting = numbersSetting(
  'uet.ip.proto',
  'IP protocol numbers that carry UET without UDP. None is assigned, so this is the fabric’s choice.',
  255,
  [253],
);

export const crcSetting = choiceSetting(
  'uet.has_crc',
  'Whether UET packets end in a CRC. No header says so; auto finds out from packets that verify.',
  ['auto', 'on', 'off'],
  { true: 'on', false: 'off' },
);
