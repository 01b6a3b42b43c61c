import type { Protocol } from '../../core';

/** HPCC, congestion tags and sFlow. */
export const fabricTelemetryProtocols: readonly Protocol[] = [];
