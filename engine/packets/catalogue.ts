import { builtInProtocols } from '../../dissectors';
import type { FieldInfo } from '../../dissectors/core/field';
import { declaredFields } from '../../dissectors/core/registry';
import { treeFields } from '../../dissectors/core/tree';
import { builtInAnalyzers } from '../flows/analyzers';
import { analysisFieldsOf, flowFields } from './analysis-fields';
import { frameFields } from './frame-fields';

/** Every field that a tree can hold, under each of its filter names. */
export function fieldCatalogue(protocols = builtInProtocols): Map<string, FieldInfo> {
  const transports = builtInAnalyzers.flatMap((analyzer) => analyzer.analysedTransports);
  const fields: FieldInfo[] = [
    ...Object.values(frameFields),
    ...declaredFields(protocols),
    ...Object.values(treeFields),
    ...Object.values(flowFields),
    ...transports.flatMap((transport) => Object.values(analysisFieldsOf(transport))),
  ];
  return new Map(
    fields.flatMap((field) => [field.name, ...(field.also ?? [])].map((name) => [name, field] as const)),
  );
}
