import type { AnalyzerDefinition } from './analyzer';
import { plainAnalyzer } from './plain';
import { uetAnalyzer } from './uet/analyzer';

/** The first that takes a packet has it. */
export const builtInAnalyzers: readonly AnalyzerDefinition[] = [uetAnalyzer, plainAnalyzer];
