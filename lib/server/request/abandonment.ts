import { setMaxListeners } from "node:events";
import type { Socket } from "node:net";

const signals = new WeakMap<Socket, AbortSignal>();

/**
 * Aborts when a connection closes, which abandons all its requests. Fastify's `request.signal` would not do:
 * it aborts as soon as the body has been read.
 */
export function abandonmentOf(socket: Socket): AbortSignal {
  if (socket.destroyed) return AbortSignal.abort();
  let signal = signals.get(socket);
  if (!signal) {
    const controller = new AbortController();
    socket.once("close", () => controller.abort());
    signal = controller.signal;
    // Each pipelined request listens.
    setMaxListeners(0, signal);
    signals.set(socket, signal);
  }
  return signal;
}
