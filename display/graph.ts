export const GRAPH_MEASURES = {
  packets: 'Packets',
  bytes: 'Bytes',
  rate: 'Bits per second',
  sum: 'Sum of',
  average: 'Average of',
  minimum: 'Minimum of',
  maximum: 'Maximum of',
} as const;
export type GraphMeasure = keyof typeof GRAPH_MEASURES;

/** One plot over time, of the displayed packets that also match `filter`. */
export interface Graph {
  readonly filter: string;
  readonly measure: GraphMeasure;
  /** Only where `needsField`. */
  readonly field: string;
}

export const MAX_GRAPHS = 8;
export const DEFAULT_GRAPHS: readonly Graph[] = [{ filter: '', measure: 'packets', field: '' }];

export const needsField = (measure: GraphMeasure): boolean => !['packets', 'bytes', 'rate'].includes(measure);
