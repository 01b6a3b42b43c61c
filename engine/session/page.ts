import type { Page } from '../api/types';

export function pageOf<Row>(
  { start, count }: { start: number; count: number },
  total: number,
  rowAt: (index: number) => Row,
): Page<Row> {
  const length = Math.min(count, total - start);
  return { total, rows: Array.from({ length }, (_, offset) => rowAt(start + offset)) };
}
