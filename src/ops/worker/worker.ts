/** The script of each worker in the pool. */
import { buffersIn } from '../../formats/bytes/buffers-in.ts';
import { FormatError, messageOf } from '../../formats/format-error.ts';
import { fromColumns, inColumns } from './columns.ts';
import { TASKS, type TaskReply, type TaskRequest } from './tasks.ts';

const reply = (message: TaskReply): void => postMessage(message, { transfer: buffersIn(message) });

async function run({ name, input }: TaskRequest): Promise<void> {
  try {
    const result = await TASKS[name](fromColumns(input) as never, (share) => reply({ kind: 'progress', share }));
    reply({ kind: 'done', result: inColumns(result) });
  } catch (error) {
    if (error instanceof FormatError) reply({ kind: 'refused', fileName: error.fileName, reason: error.reason });
    else reply({ kind: 'failed', message: messageOf(error) });
  }
}

addEventListener('message', (event: MessageEvent<TaskRequest>) => void run(event.data));
