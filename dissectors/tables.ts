import { table } from './core';

export const linkType = table('wtap_encap', 16);
export const etherType = table('ethertype', 16);
export const ipProtocol = table('ip.proto', 8);
/** Looked up by destination port: in a fabric the source port is entropy and says nothing. */
export const udpPort = table('udp.port', 16);
