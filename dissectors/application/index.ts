import type { Protocol } from '../core';

export const applicationProtocols: readonly Protocol[] = [];
