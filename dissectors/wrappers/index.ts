import type { Protocol } from '../core';

/** Headers that a capturing machine puts in place of the link's, or before it. */
export const wrapperProtocols: readonly Protocol[] = [];
