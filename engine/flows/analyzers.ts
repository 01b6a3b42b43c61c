import type { AnalyzerDefinition } from './analyzer';
import { dnsAnalyzer } from './dns-exchanges';
import { plainAnalyzer } from './plain';
import { tcpAnalyzer } from './tcp/analyzer';
import { uetAnalyzer } from './uet/analyzer';

/** The first that takes a packet has it. */
export const builtInAnalyzers: readonly AnalyzerDefinition[] = [
  uetAnalyzer,
  dnsAnalyzer,
  tcpAnalyzer,
  plainAnalyzer,
];
