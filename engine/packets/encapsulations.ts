import type { ValueNames } from '../../dissectors/core/field';

/** A file's link types, Wireshark's own number for them in `frame.encap_type`, and a name. */
const ENCAPSULATIONS: readonly (readonly [readonly number[], number, string])[] = [
  [[0], 15, 'NULL/Loopback'],
  [[1], 1, 'Ethernet'],
  [[2], 184, 'Experimental Ethernet'],
  [[6], 2, 'Token Ring'],
  [[8], 3, 'SLIP'],
  [[9, 50], 4, 'PPP'],
  [[12, 14, 101], 7, 'Raw IP'],
  [[104], 28, 'Cisco HDLC'],
  [[105], 20, 'IEEE 802.11'],
  [[107], 26, 'Frame Relay'],
  [[108], 174, 'OpenBSD loopback'],
  [[113], 25, 'Linux cooked-mode capture v1'],
  [[127], 23, 'IEEE 802.11 with radiotap'],
  [[192], 97, 'Per-Packet Information'],
  [[197], 98, 'Extensible Record Format'],
  [[228], 129, 'Raw IPv4'],
  [[229], 130, 'Raw IPv6'],
  [[239], 141, 'NFLOG'],
  [[242], 180, 'IP over InfiniBand'],
  [[252], 155, 'Exported PDU'],
  [[253], 158, 'Linux Netlink'],
  [[274], 198, 'IEEE 802.3br mPackets'],
  [[276], 210, 'Linux cooked-mode capture v2'],
];

export const encapsulationOfLinkType: ReadonlyMap<number, number> = new Map(
  ENCAPSULATIONS.flatMap(([linkTypes, number]) => linkTypes.map((linkType) => [linkType, number] as const)),
);

export const encapsulationNames: ValueNames = Object.fromEntries(
  ENCAPSULATIONS.map(([, number, name]) => [number, name]),
);
