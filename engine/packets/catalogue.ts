import { builtInProtocols } from '../../dissectors';
import type { FieldInfo, FieldSpec } from '../../dissectors/core/field';
import { declaredFields } from '../../dissectors/core/registry';
import { treeFields } from '../../dissectors/core/tree';
import { builtInAnalyzers } from '../flows/analyzers';
import { analysisFieldsOf, flowFields } from './analysis-fields';
import { columnFields } from './column-fields';
import { expertFields } from './expert-fields';
import { frameFields } from './frame-fields';
import { telemetryFields } from './hop-fields';
import { packetFlagFields } from './packet-flags';

export interface CatalogueEntry extends FieldInfo {
  /** Where several fields share the name, as the two addresses share `ip.addr`: all of them. */
  readonly declarations?: readonly FieldInfo[];
}

export type Catalogue = ReadonlyMap<string, CatalogueEntry>;

export const namesOf = (field: FieldInfo): string[] => [field.name, ...(field.also ?? [])];

export const declarationsOf = (entry: CatalogueEntry): readonly FieldInfo[] => entry.declarations ?? [entry];

/** The fields of a tree's last node, which tells what the flow analysis found. */
export const analysisFields = (): FieldInfo[] => [
  ...Object.values(flowFields),
  ...builtInAnalyzers
    .flatMap((analyzer) => analyzer.analysedTransports)
    .flatMap((transport) => Object.values(analysisFieldsOf(transport))),
];

/** Every field that a filter or a column can name, under each of its names. */
export function fieldCatalogue(protocols = builtInProtocols): Map<string, CatalogueEntry> {
  const fields = new Set<FieldInfo>([
    ...Object.values(frameFields),
    ...packetFlagFields,
    ...declaredFields(protocols),
    ...Object.values(treeFields),
    ...telemetryFields,
    ...analysisFields(),
    ...Object.values(expertFields),
    ...Object.values(columnFields),
  ]);
  const catalogue = new Map<string, CatalogueEntry>();
  for (const field of fields) {
    for (const name of namesOf(field)) {
      const earlier = catalogue.get(name);
      catalogue.set(name, earlier ? { ...field, declarations: [...declarationsOf(earlier), field] } : field);
    }
  }
  return catalogue;
}

function declaredWidth(field: FieldInfo & Partial<FieldSpec & { bitOffset: number }>): number {
  const { type, bits, bitOffset = 0, scale = 1 } = field;
  if (!bits) return type === 'uint64' || type === 'time' || type === 'date' ? 64 : 32;
  return 8 * Math.ceil(Math.max((bitOffset % 8) + bits, bits + Math.log2(Math.abs(scale))) / 8);
}

/** In bits: the whole bytes that a number's widest declaration takes. */
export const widthOf = (entry: CatalogueEntry): number =>
  Math.max(...declarationsOf(entry).map(declaredWidth));
