import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerResponse,
} from "node:http";
import { type Answer, headersOf } from "./answer.js";
import { REQUEST_TIMEOUT_MS } from "./limits.js";

/** The one route that is worth answering ahead of the framework. */
export interface FastRoute {
  /** Whether a request is for it, allowed and small. All others go the ordinary way. */
  takes(request: IncomingMessage): boolean;
  /** One answer for each body. Never throws or rejects. */
  answerAll(bodies: readonly Uint8Array[]): (Answer | Promise<Answer>)[];
}

/** Longer than the minute of most load balancers, so that they are the ones to close a connection. */
const KEEP_ALIVE_MS = 72_000;
/** Frees the answer of a client that has stopped reading. */
const SILENCE_MS = 300_000;

/**
 * An HTTP server with a short way for one route. Reading a body through the framework costs more than
 * classifying the ad in it. The requests that arrive in one turn of the event loop are also answered together,
 * and only then written, so that no system call pushes the model out of the processor's caches in between.
 */
export function serverWithFastLane(route: FastRoute, ordinary: RequestListener): Server {
  let waiting: { body: Uint8Array; response: ServerResponse }[] = [];

  function answerAll(): void {
    const taken = waiting;
    waiting = [];
    const answers = route.answerAll(taken.map(({ body }) => body));
    answers.forEach((answer, i) => {
      if ("status" in answer) write(taken[i].response, answer);
      else answer.then((ready) => write(taken[i].response, ready));
    });
  }

  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS });
  server.timeout = SILENCE_MS;
  return server.on("request", (request, response) => {
    // During a stop, the framework tells each client to close its connection.
    if (!server.listening || !route.takes(request)) return ordinary(request, response);
    const chunks: Buffer[] = [];
    let missing = Number(request.headers["content-length"]);
    request.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      missing -= chunk.length;
      if (missing > 0) return;
      const body = chunks.length === 1 ? chunk : Buffer.concat(chunks);
      if (waiting.push({ body, response }) === 1) setImmediate(answerAll);
    });
  });
}

function write(response: ServerResponse, answer: Answer): void {
  response.writeHead(answer.status, headersOf(answer)).end(answer.body);
}
