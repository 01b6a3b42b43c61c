import type { AnalyzerDefinition } from './analyzer';
import { plainAnalyzer } from './plain';
import { tcpAnalyzer } from './tcp/analyzer';
import { uetAnalyzer } from './uet/analyzer';

/** The first that takes a packet has it. */
export const builtInAnalyzers: readonly AnalyzerDefinition[] = [uetAnalyzer, tcpAnalyzer, plainAnalyzer];
