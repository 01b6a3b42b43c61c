/** All that is needed to describe a protocol. */
export { fact, fcsBytes, wasTrimmed } from './context';
export type { DerivedBuffer } from './context';
export {
  bytes,
  flag,
  int,
  ipv4Address,
  ipv6Address,
  macAddress,
  reserved,
  rest,
  uint,
  uint64,
} from './field';
export type { FieldInfo, FieldValue, ValueNames } from './field';
export type { InsertFinder, Insertion } from './insertion';
export { layout } from './layout';
export type { Header, Layout } from './layout';
export type { Packet } from './packet';
export { protocol } from './protocol';
export type { PartSink, Protocol, Quote } from './protocol';
export { formatHexBytes, formatIpv4, formatIpv6, formatMac } from './addresses';
export { readText, readUint16, readWord } from './read';
export { booleanSetting, choiceSetting, numbersSetting } from './setting';
export { asDestination, asGuess, asRunnerUp, NO_ROUTE, portTable, table } from './table';
export type { Route } from './table';
export { addValue, valueField } from './values';
export { layoutsOf, listOptions } from './options';
export type { OptionList } from './options';
export { Missing } from './trace';
export type { Guess, Hop, QueueUnit, Trace, TraceFormat, TraceKind, TraceLearner, Traces } from './trace';
