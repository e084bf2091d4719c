import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from "fastify";
import { type Answer, headersOf, JSON_TYPE, refusal } from "./answer.js";
import { type FastRoute, serverWithFastLane } from "./fast-lane.js";
import type { Query } from "./fields.js";
import { MAX_BODY_BYTES, MAX_SMALL_BYTES } from "./limits.js";
import { formatMetrics, type Samples } from "./metrics.js";
import { addPage } from "./page.js";
import { type Routes, TOO_LARGE } from "./routes.js";

const NO_BODY = new Uint8Array(0);

/** `gather` gives the samples of every process. */
export function createApp(
  routes: Routes,
  gather: () => Samples | Promise<Samples>,
  openApi: object,
): FastifyInstance {
  function refuse(request: FastifyRequest, reply: FastifyReply, answer: Answer): void {
    routes.metrics.of(request.routeOptions.url ?? "other").record(answer.status, 0);
    send(reply, answer);
  }

  function fail(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
    const { statusCode: status = 500 } = error;
    if (status >= 500) refuse(request, reply, routes.fault(request.routeOptions.url ?? "other", error));
    else refuse(request, reply, status === 413 ? TOO_LARGE : refusal(status, "BAD_INPUT", error.message));
  }

  function admit(request: FastifyRequest, reply: FastifyReply, proceed: () => void): void {
    const refused = routes.admit(request.raw);
    if (refused) refuse(request, reply, refused);
    else proceed();
  }

  const app = Fastify({
    serverFactory: (handler) => serverWithFastLane(smallClassifications(routes), handler),
    bodyLimit: MAX_BODY_BYTES,
    // What arrives on an open connection during a stop is still answered.
    return503OnClosing: false,
    frameworkErrors: fail,
  });
  app.setErrorHandler(fail);
  // Bodies stay bytes, for a thread to parse if they are large.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_, body, done) => done(null, body));
  // A hook, since Fastify would read the whole body before it called a handler for unknown routes.
  app.addHook("onRequest", (request, reply, proceed) => {
    if (request.is404) refuse(request, reply, unknownRoute(app, request.url.split("?")[0], reply));
    else proceed();
  });

  for (const { method, url, answer } of routes.all) {
    app.route<{ Body?: Uint8Array; Querystring: Query }>({
      method,
      url,
      onRequest: admit,
      handler: async ({ body = NO_BODY, query }, reply) => send(reply, await answer(body, query)),
    });
  }
  app.get("/metrics", { onRequest: admit }, async (_, reply) =>
    reply.type("text/plain; version=0.0.4; charset=utf-8").send(formatMetrics(await gather())),
  );
  app.get("/healthz", (_, reply) => void reply.type(JSON_TYPE).send('{"status":"ok"}'));
  app.get("/openapi.json", (_, reply) => void reply.send(openApi));
  addPage(app);
  return app;
}

function smallClassifications(routes: Routes): FastRoute {
  const { classify, guard } = routes;
  return {
    takes({ method, url, headers }) {
      if (url !== classify.url || method !== classify.method) return false;
      const length = Number(headers["content-length"]);
      return length > 0 && length <= MAX_SMALL_BYTES && guard(headers) === undefined;
    },
    answerAll: (bodies) => routes.classifyAll(bodies),
  };
}

function unknownRoute(app: FastifyInstance, url: string, reply: FastifyReply): Answer {
  const allowed = ["GET", "POST"].find((method) => app.hasRoute({ method, url }));
  if (!allowed) return refusal(404, "NOT_FOUND", "there is no such route; /openapi.json lists them");
  reply.header("allow", allowed);
  return refusal(405, "METHOD_NOT_ALLOWED", `${url} takes ${allowed}`);
}

function send(reply: FastifyReply, answer: Answer): FastifyReply {
  return reply.code(answer.status).headers(headersOf(answer)).send(answer.body);
}
