import type { ValueNames } from '../core';

export const ERF_HEADER_BYTES = 16;
export const ERF_PADDING = 48;
const EXTENSION_BYTES = 8;
const ETHERNET_PAD_BYTES = 2;
const ETHERNET = 1;

export const erfTypeNames: ValueNames = {
  1: 'HDLC_POS',
  2: 'ETH',
  3: 'ATM',
  4: 'AAL5',
  5: 'MC_HDLC',
  6: 'MC_RAW',
  7: 'MC_ATM',
  8: 'MC_RAW_CHANNEL',
  9: 'MC_AAL5',
  10: 'COLOR_HDLC_POS',
  11: 'COLOR_ETH',
  12: 'MC_AAL2',
  13: 'IP_COUNTER',
  14: 'TCP_FLOW_COUNTER',
  15: 'DSM_COLOR_HDLC_POS',
  16: 'DSM_COLOR_ETH',
  17: 'COLOR_MC_HDLC_POS',
  18: 'AAL2',
  19: 'COLOR_HASH_POS',
  20: 'COLOR_HASH_ETH',
  21: 'INFINIBAND',
  22: 'IPV4',
  23: 'IPV6',
  24: 'RAW_LINK',
  25: 'INFINIBAND_LINK',
  26: 'OPA_SNC',
  27: 'META',
  28: 'OPA_9B',
  [ERF_PADDING]: 'PAD',
};

/**
 * The link type of what each type of record holds. A protocol that claims link type 247 thus decodes
 * InfiniBand both bare and inside ERF.
 */
export const erfPayloadLinkTypes: Readonly<Record<number, number | undefined>> = {
  2: ETHERNET,
  11: ETHERNET,
  16: ETHERNET,
  20: ETHERNET,
  21: 247,
  22: 228,
  23: 229,
};

const isEthernet = (type: number): boolean => erfPayloadLinkTypes[type & 0x7f] === ETHERNET;

/** With the extension headers, and Ethernet's pad. More than `end - start` if they do not fit. */
export function erfHeaderBytes(bytes: Uint8Array, start: number, end: number): number {
  let at = start + ERF_HEADER_BYTES;
  for (let more = bytes[start + 8] & 0x80; more && at <= end; at += EXTENSION_BYTES) more = bytes[at] & 0x80;
  return at - start + (isEthernet(bytes[start + 8]) ? ETHERNET_PAD_BYTES : 0);
}
