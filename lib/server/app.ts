import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import swagger from "@fastify/swagger";
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { packageInfo } from "../index.js";
import { HttpError, toHttpError } from "./errors.js";
import { MAX_BODY_MIB, MIB } from "./limits.js";
import { codingOf } from "./request/content.js";
import { validatorCompiler } from "./request/validation.js";
import { addRoutes, type Context, JSON_TYPE, respond } from "./routes.js";
import { HEALTH, OPENAPI, SHARED } from "./schemas.js";

const PAGE_TYPES = { html: "text/html", css: "text/css", js: "text/javascript", svg: "image/svg+xml" };
const PAGE_HEADERS = {
  // The browser then blocks outside assets, and any string that a script would turn into markup.
  "content-security-policy":
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

export async function createApp(context: Context): Promise<FastifyInstance> {
  function sendError(error: Error, request: FastifyRequest, reply: FastifyReply): void {
    const { status, code, message } = toHttpError(error);
    if (status === 500) {
      // Only the error's type and place are logged, since its message may quote the request.
      const fault = error.cause instanceof Error ? error.cause : error;
      const place = fault.stack?.replace(fault.message, "").match(/^ +(at .*)/m)?.[1];
      context.log(`${fault.name} in ${request.routeOptions.url ?? "other"}, ${place}`);
    }
    if (status === 401) reply.header("www-authenticate", "Bearer");
    if (status === 503) reply.header("retry-after", 1);
    const json = JSON.stringify({ error: { code, message } });
    reply.send(respond(reply.code(status), { json }, context.metrics));
  }

  const app = Fastify({
    bodyLimit: MAX_BODY_MIB * MIB,
    requestTimeout: 60_000,
    // Frees the response of a client that has stopped reading.
    connectionTimeout: 300_000,
    // During a stop, requests on open connections are still served.
    return503OnClosing: false,
    frameworkErrors: sendError,
  });
  app.setErrorHandler(sendError);
  // Bodies stay bytes until they are validated, so that a thread can unpack and parse them.
  app.addContentTypeParser("*", { parseAs: "buffer" }, ({ headers }, bytes, done) =>
    done(null, { bytes, coding: codingOf(headers) }),
  );
  app.setValidatorCompiler(validatorCompiler);
  // Responses are sent as ready JSON. Their schemas are only for /openapi.json.
  app.setSerializerCompiler(() => JSON.stringify);
  // A hook, since Fastify would read the whole body before it called a not-found handler.
  app.addHook("onRequest", (request, reply, done) => done(request.is404 ? noRoute(reply) : undefined));

  const { name: title, version, description, root } = packageInfo();
  for (const schema of SHARED) app.addSchema(schema);
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title, version, description },
      security: context.access.token ? [{ token: [] }] : [],
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    },
    refResolver: { buildLocalReference: ({ $id }) => String($id) },
  });

  addRoutes(app, context);
  app.get("/healthz", { schema: HEALTH }, (_, reply) => void reply.type(JSON_TYPE).send('{"status":"ok"}'));
  app.get("/openapi.json", { schema: OPENAPI }, () => app.swagger());
  addPage(app, join(root, "web"));
  return app;
}

function noRoute(reply: FastifyReply): HttpError {
  const [url] = reply.request.url.split("?");
  const allowed = ["GET", "POST"].find((method) => reply.server.hasRoute({ method, url }));
  if (!allowed) return new HttpError(404, "NOT_FOUND", "there is no such route; /openapi.json lists them");
  reply.header("allow", allowed);
  return new HttpError(405, "METHOD_NOT_ALLOWED", `${url} takes ${allowed}`);
}

/** Serves the page to try the model on. */
function addPage(app: FastifyInstance, folder: string): void {
  for (const name of readdirSync(folder)) {
    const type = PAGE_TYPES[extname(name).slice(1) as keyof typeof PAGE_TYPES];
    if (!type) continue;
    const content = readFileSync(join(folder, name));
    app.get(name === "index.html" ? "/" : `/${name}`, { schema: { hide: true } }, (_, reply) => {
      reply.headers(PAGE_HEADERS).type(`${type}; charset=utf-8`).send(content);
    });
  }
}
