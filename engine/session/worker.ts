/** The worker thread that owns one capture. It indexes in short steps, and answers calls between them. */
import { parentPort, workerData } from 'node:worker_threads';
import { Capture } from '../index/capture';
import { createRegistry } from '../decoding';
import { FileError, reasonOf, UsageError } from '../support/errors';
import { OPENING, type Call, type Reply, type WorkerInput } from './messages';
import { createCommands } from './queries';

const port = parentPort!;

function reply(id: number, work: () => unknown): void {
  let message: Reply;
  try {
    const result = work();
    message = { id, text: typeof result === 'string' ? result : JSON.stringify(result) };
  } catch (error) {
    const failure = error instanceof UsageError ? 'usage' : error instanceof FileError ? 'file' : 'internal';
    message = { id, failure, message: reasonOf(error) };
  }
  port.postMessage(message);
}

reply(OPENING, () => {
  const { path, name, settings } = workerData as WorkerInput;
  const capture = Capture.open(path, { registry: createRegistry({ settings }) }, name);
  const commands = createCommands(capture);
  port.on('message', (call: Call) => reply(call.id, () => commands[call.name](call.params as never)));
  const indexMore = (): void => {
    if (capture.step()) setImmediate(indexMore);
  };
  // The first step comes before the reply, so that a small file appears whole.
  indexMore();
  return null;
});
