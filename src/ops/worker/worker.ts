/** The script of each worker in the pool. */
import { FormatError, messageOf } from '../../formats/format-error.ts';
import { TASKS, type TaskReply, type TaskRequest } from './tasks.ts';

function collectBuffers(value: unknown, buffers: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) buffers.add(value.buffer as ArrayBuffer);
  else if (typeof value === 'object' && value) {
    for (const part of Array.isArray(value) ? value : Object.values(value))
      if (typeof part === 'object') collectBuffers(part, buffers);
  }
  return buffers;
}

const reply = (message: TaskReply): void => postMessage(message, { transfer: [...collectBuffers(message, new Set())] });

async function run({ name, input }: TaskRequest): Promise<void> {
  try {
    reply({ kind: 'done', result: await TASKS[name](input as never, (share) => reply({ kind: 'progress', share })) });
  } catch (error) {
    if (error instanceof FormatError) reply({ kind: 'refused', fileName: error.fileName, reason: error.reason });
    else reply({ kind: 'failed', message: messageOf(error) });
  }
}

addEventListener('message', (event: MessageEvent<TaskRequest>) => void run(event.data));
