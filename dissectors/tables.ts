import { portTable, table } from './core';

export const linkType = table('wtap_encap', 16);
export const etherType = table('ethertype', 16);
export const ipProtocol = table('ip.proto', 8);
export const udpPort = portTable('udp.port');
export const tcpPort = portTable('tcp.port');
