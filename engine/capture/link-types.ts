const NAMES: Readonly<Record<number, string | undefined>> = {
  0: 'NULL/Loopback',
  1: 'Ethernet',
  9: 'PPP',
  12: 'Raw IP',
  14: 'Raw IP',
  101: 'Raw IP',
  104: 'Cisco HDLC',
  105: 'IEEE 802.11',
  108: 'OpenBSD loopback',
  113: 'Linux cooked-mode capture v1',
  127: 'IEEE 802.11 with radiotap',
  197: 'Extensible Record Format',
  220: 'USB with Linux header',
  224: 'Fibre Channel FC-2',
  228: 'Raw IPv4',
  229: 'Raw IPv6',
  239: 'NFLOG',
  242: 'IP over InfiniBand',
  247: 'InfiniBand',
  253: 'Linux Netlink',
  276: 'Linux cooked-mode capture v2',
};

export const linkTypeName = (linkType: number): string => NAMES[linkType] ?? `Link type ${linkType}`;

export function undecodedLinkTypeNote(linkType: number): string {
  const kind = NAMES[linkType] ? ` (${NAMES[linkType]})` : '';
  return `Link type ${linkType} is not decoded. Its frames${kind} are listed with their bytes.`;
}
