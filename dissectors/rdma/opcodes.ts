import type { ValueNames } from '../core';

/** An opcode is a service in its top three bits and an operation in the other five. */
const Service = { RC: 0x00, UC: 0x20, RD: 0x40, UD: 0x60, XRC: 0xa0 } as const;
type ServiceName = keyof typeof Service;

const ALL: readonly ServiceName[] = ['RC', 'UC', 'RD', 'UD', 'XRC'];
const SEGMENTING: readonly ServiceName[] = ['RC', 'UC', 'RD', 'XRC'];
const RELIABLE: readonly ServiceName[] = ['RC', 'RD', 'XRC'];

const ACKNOWLEDGE = 0x11;
const ATOMIC_ACKNOWLEDGE = 0x12;

const OPERATIONS: readonly (readonly [operation: number, name: string, services: readonly ServiceName[]])[] =
  [
    [0x00, 'Send First', SEGMENTING],
    [0x01, 'Send Middle', SEGMENTING],
    [0x02, 'Send Last', SEGMENTING],
    [0x03, 'Send Last with Immediate', SEGMENTING],
    [0x04, 'Send Only', ALL],
    [0x05, 'Send Only with Immediate', ALL],
    [0x06, 'RDMA Write First', SEGMENTING],
    [0x07, 'RDMA Write Middle', SEGMENTING],
    [0x08, 'RDMA Write Last', SEGMENTING],
    [0x09, 'RDMA Write Last with Immediate', SEGMENTING],
    [0x0a, 'RDMA Write Only', SEGMENTING],
    [0x0b, 'RDMA Write Only with Immediate', SEGMENTING],
    [0x0c, 'RDMA Read Request', RELIABLE],
    [0x0d, 'RDMA Read Response First', RELIABLE],
    [0x0e, 'RDMA Read Response Middle', RELIABLE],
    [0x0f, 'RDMA Read Response Last', RELIABLE],
    [0x10, 'RDMA Read Response Only', RELIABLE],
    [ACKNOWLEDGE, 'Acknowledge', RELIABLE],
    [ATOMIC_ACKNOWLEDGE, 'Atomic Acknowledge', RELIABLE],
    [0x13, 'Compare and Swap', RELIABLE],
    [0x14, 'Fetch and Add', RELIABLE],
    [0x15, 'Resync', ['RD']],
    [0x16, 'Send Last with Invalidate', ['RC', 'XRC']],
    [0x17, 'Send Only with Invalidate', ['RC', 'XRC']],
    [0x1c, 'Flush', ['RC']],
    [0x1d, 'Atomic Write', ['RC']],
  ];

export const opcodeNames: ValueNames = {
  ...Object.fromEntries(
    OPERATIONS.flatMap(([operation, name, services]) =>
      services.map((service) => [Service[service] + operation, `${service} ${name}`]),
    ),
  ),
  // InfiniBand's congestion notification, and RoCEv2's.
  0x80: 'CNP',
  0x81: 'CNP',
};

const FIRST_VENDOR_OPCODE = 0xc0;

export const describeOpcode = (opcode: number): string =>
  opcodeNames[opcode] ??
  `${opcode < FIRST_VENDOR_OPCODE ? 'Unknown' : 'Vendor'} opcode 0x${opcode.toString(16)}`;

/** An ACK or NAK. A read response acknowledges too, but it is data in its own right. */
export function isAcknowledge(opcode: number): boolean {
  const operation = opcode & 0x1f;
  return (operation === ACKNOWLEDGE || operation === ATOMIC_ACKNOWLEDGE) && opcode in opcodeNames;
}
