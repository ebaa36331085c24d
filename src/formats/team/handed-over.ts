import { transfer } from 'comlink';
import { buffersIn } from '../bytes/buffers-in.ts';

/** Marks a message so that its typed arrays move to the other thread without a copy. */
export const handedOver = <Message>(message: Message): Message =>
  message === undefined ? message : transfer(message, buffersIn(message));
