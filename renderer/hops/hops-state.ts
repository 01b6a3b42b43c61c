import { create } from 'zustand';
import type { TimeWindow } from '../../display/track';
import type { HopMeasure, HopStatistic } from '../../engine/api/types';
import { useView } from '../state/view';

interface HopOptions {
  readonly measure: HopMeasure;
  readonly statistic: HopStatistic;
  readonly order: 'path' | 'rank';
  /** The heatmap's cell whose flows are listed. */
  readonly cell: (TimeWindow & { readonly port: number }) | null;
}

export const useHopOptions = create<HopOptions>(() => ({
  measure: 'delay',
  statistic: 'median',
  order: 'path',
  cell: null,
}));

export function selectPort(port: number, cell?: TimeWindow): void {
  useView.setState({ port });
  useHopOptions.setState({ cell: cell ? { ...cell, port } : null });
}
