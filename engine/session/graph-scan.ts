import { needsField, type Graph } from '../../display/graph';
import { compileFilter, FrameMatcher } from '../filter';
import { FieldReader } from '../packets/field-reader';
import { GraphSamples } from '../plots/graphs';
import { UsageError } from '../support/errors';
import { checkFieldName, isNumericField } from './field-names';
import type { OpenCapture } from './open-capture';
import { stepThrough, type Steps } from './tasks';

function gatherer(
  { capture, catalogue, display }: OpenCapture,
  samples: GraphSamples,
): (frame: number) => void {
  const { graph, field } = samples;
  const matcher = new FrameMatcher(display.whole, compileFilter(graph.filter, catalogue));
  if (!needsField(graph.measure)) {
    return (frame) => {
      if (matcher.matches(frame))
        samples.add(frame, graph.measure === 'packets' ? 1 : capture.frames.wireBytes.get(frame));
    };
  }
  if (!field) throw new UsageError(checkFieldName(graph.field, catalogue)?.message);
  if (!isNumericField(field)) throw new UsageError(`${field.name} is not a number.`);
  const reader = new FieldReader(display.whole, [graph.field.trim()]);
  return (frame) => {
    if (matcher.matches(frame))
      for (const { value } of reader.read(frame)[0]) samples.add(frame, Number(value));
  };
}

/** Reads the displayed packets once for all graphs. A graph that is wrong says why, and the others are drawn. */
export function* graphSteps(open: OpenCapture, graphs: readonly Graph[]): Steps<GraphSamples[]> {
  const all = graphs.map(
    (graph) =>
      new GraphSamples(graph, needsField(graph.measure) ? open.catalogue.get(graph.field.trim()) : undefined),
  );
  const gatherers = all.flatMap((samples) => {
    try {
      return [gatherer(open, samples)];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      samples.problem = error.message;
      return [];
    }
  });
  const { frames } = open.display;
  yield* stepThrough(frames.count, (index) => gatherers.forEach((gather) => gather(frames.at(index))));
  return all;
}
