// Carries this thread's requests to the core, and its replies back.

import { addon } from '../addon.js';
import { type ErrorCode, RockchuckError } from '../errors.js';
import { Event } from './protocol.generated.js';
import { Reply } from './reply.js';
import { Header, type Request } from './request.js';

export interface Receiver {
  /** Kept from the garbage collector until the request ends. */
  owner: object;
  resolve(reply: Reply): void;
  reject(error: Error): void;
  progress?(done: number, total: number): void;
  /** Called before `resolve` or `reject`. */
  ended?(): void;
}

const replyNumbers = new Float64Array(16384);
const receivers = new Map<number, Receiver>();
let lastTicket = 0;
// These references also keep alive the memory that the addon points to.
let attachedNumbers: Float64Array | undefined;
let attachedText: Uint16Array | undefined;

/** For an error that refuses an entry, how many entries came before it in its request. */
export const refusedEntries = new WeakMap<object, number>();

function makeError(code: string, message: string, entry: number | undefined): Error {
  if (code === 'MISUSE') return new TypeError(message);
  if (code === 'ABORTED') return new DOMException(message, 'AbortError');
  const error = new RockchuckError(code as ErrorCode, message);
  if (entry !== undefined) refusedEntries.set(error, entry);
  return error;
}

const core = addon.connect(makeError, (ticket, event, numbers, text) => {
  const reply = new Reply(numbers, text);
  if (event === Event.warning) {
    const code = reply.string();
    const message = `Rockchuck's background work failed: ${reply.string()}`;
    process.emitWarning(message, { type: 'RockchuckWarning', code });
  }
  const receiver = receivers.get(ticket);
  if (receiver === undefined) return;
  if (event === Event.progress) {
    receiver.progress?.(reply.number(), reply.number());
    return;
  }
  receivers.delete(ticket);
  receiver.ended?.();
  if (event === Event.done) receiver.resolve(reply);
  else
    receiver.reject(
      makeError(reply.string(), reply.string(), reply.flag() ? reply.number() : undefined),
    );
});

export const deliverWarnings: () => void = core.deliverWarnings;

/** No user code runs between this and the core's reading of the request. */
function handOver(request: Request): void {
  if (request.numbers !== attachedNumbers || request.text !== attachedText) {
    core.attach(request.numbers, request.text, replyNumbers);
    attachedNumbers = request.numbers;
    attachedText = request.text;
  }
  request.release();
}

export function call(request: Request): Reply {
  handOver(request);
  const result = core.call();
  let numbers: Float64Array = replyNumbers;
  let text = '';
  if (typeof result === 'string') text = result;
  else if (result !== undefined) [numbers, text] = result;
  return new Reply(numbers, text);
}

/** Runs the request off the event loop, and gives its ticket. */
export function submit(request: Request, receiver: Receiver): number {
  const ticket = ++lastTicket;
  handOver(request.fill(Header.ticket, ticket));
  core.submit(request.numberCount, request.textLength);
  receivers.set(ticket, receiver);
  return ticket;
}
