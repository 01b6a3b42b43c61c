import type { Protocol } from '../core';
import { baseTransportHeader } from './bth';

export const rdmaProtocols: readonly Protocol[] = [baseTransportHeader];
