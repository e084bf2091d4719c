// The routes behind `checkAccess`. Small requests run on the event loop, and large ones queue for a thread.

import type { Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import type { FastifyInstance, FastifyReply, FastifyRequest, FastifySchema } from "fastify";
import type { AdInput, SuggestOptions } from "../index.js";
import { type AccessOptions, checkAccess } from "./access.js";
import { BUSY, ENCODER_BUSY, TOO_LARGE } from "./errors.js";
import * as limits from "./limits.js";
import type { LiveModel } from "./live-model.js";
import type { Metrics } from "./metrics.js";
import { abandonmentOf } from "./request/abandonment.js";
import { checkContentHeaders } from "./request/content.js";
import type { Body } from "./request/validation.js";
import * as schemas from "./schemas.js";
import {
  type ClassifyRequest,
  classifyAds,
  type MatchRequest,
  matchPage,
  type Output,
  type ScreenRequest,
  screenAds,
} from "./service.js";
import type { FileQuery, Job } from "./thread.js";

export interface Context {
  readonly access: AccessOptions;
  /** Whether ads get the second opinion, unless a request says otherwise. */
  readonly thorough: boolean;
  readonly live: LiveModel;
  /** The large requests that are arriving, waiting or running. */
  readonly queue: Set<object>;
  readonly metrics: Metrics;
  /** Gives the text of /metrics. */
  scrape(): Promise<string>;
  log(message: string): void;
}

type Handler<Json, Query> = (body: Body<Json>, query: Query, socket: Socket) => Output | Promise<Output>;
/** `receivedAt` is when the whole request had arrived. It is unset if the request was refused sooner. */
type TimedRequest = FastifyRequest & { receivedAt?: number };

export const JSON_TYPE = "application/json; charset=utf-8";

export function addRoutes(
  app: FastifyInstance,
  { access, thorough, live, queue, metrics, scrape }: Context,
): void {
  let thoroughAds = 0;

  /** Refuses what it can before the body is read. A large body holds a place in the queue while it arrives. */
  function onRequest({ headers, raw }: FastifyRequest, _: FastifyReply, done: () => void): void {
    checkAccess(headers, access);
    checkContentHeaders(headers);
    // Otherwise ignores Content-Type, so that Fastify does not refuse a malformed one.
    headers["content-type"] = undefined;
    const length = Number(headers["content-length"] ?? 0);
    if (length > limits.MAX_BODY_MIB * limits.MIB) throw TOO_LARGE;
    if (length > limits.MAX_SMALL_BYTES || headers["transfer-encoding"]) {
      const leave = joinQueue(raw);
      raw.on("end", leave).on("close", leave);
    }
    done();
  }

  function joinQueue(entry: object): () => void {
    if (queue.size >= limits.MAX_QUEUED) throw BUSY;
    queue.add(entry);
    return () => queue.delete(entry);
  }

  function runOnThread(task: Job["task"], { bytes, coding }: Body, socket: Socket, query?: FileQuery) {
    const job = { task, bytes, coding, query };
    const leave = joinQueue(job);
    return live.current().run(job, abandonmentOf(socket)).finally(leave);
  }

  /** Even a small request goes to the thread, which has the encoder. One that is not yet parsed counts as long. */
  function runThoroughly(task: Job["task"], body: Body<ClassifyRequest>, socket: Socket, query?: FileQuery) {
    const { json, bytes, coding } = body;
    const ads = Math.min(json?.ads.length ?? Number.POSITIVE_INFINITY, limits.MAX_THOROUGH_SHARE) || 1;
    if (thoroughAds + ads > limits.MAX_THOROUGH_ADS) throw ENCODER_BUSY;
    thoroughAds += ads;
    return live
      .current()
      .run({ task, bytes, coding, query }, abandonmentOf(socket))
      .finally(() => {
        thoroughAds -= ads;
      });
  }

  function route<Json, Query>(url: string, schema: FastifySchema, handle: Handler<Json, Query>): void {
    metrics.duration.zero({ route: url });
    app.route({
      method: schema.body ? "POST" : "GET",
      url,
      schema,
      onRequest,
      preValidation(request: TimedRequest, _, done) {
        request.receivedAt = performance.now();
        done();
      },
      handler: async ({ body, query, raw }, reply) =>
        respond(reply, await handle(body as Body<Json>, query as Query, raw.socket), metrics),
    });
  }

  const classifySmall = dynamicBatcher(live);
  route("/v1/classify", schemas.CLASSIFY, (body: Body<ClassifyRequest>, _, socket) => {
    if (thorough && body.json?.thorough !== false) return runThoroughly("classify", body, socket);
    return body.json && isSmallClassify(body.json)
      ? classifySmall(body.json)
      : runOnThread("classify", body, socket);
  });
  route("/v1/classify/file", schemas.CLASSIFY_FILE, (body: Body<never>, query: FileQuery, socket) =>
    (thorough ? runThoroughly : runOnThread)("classifyFile", body, socket, query),
  );
  route("/v1/screen", schemas.SCREEN, (body: Body<ScreenRequest>, _, socket) => {
    if (thorough && body.json?.thorough !== false) return runThoroughly("screen", body, socket);
    return body.json && isSmallClassify(body.json)
      ? screenAds(live.current().model, body.json)
      : runOnThread("screen", body, socket);
  });
  route("/v1/match", schemas.MATCH, (body: Body<MatchRequest>, _, socket) => {
    if (!body.json || !isSmallMatch(body.json)) return runOnThread("match", body, socket);
    return matchPage(live.current().inventory, body.json);
  });
  route(
    "/v1/suggest",
    schemas.SUGGEST,
    (_, { keyword, ...options }: SuggestOptions & { keyword: string }) => ({
      json: JSON.stringify(live.current().model.suggest(keyword, options)),
    }),
  );
  route("/v1/model", schemas.MODEL, () => ({
    json: JSON.stringify({ ...live.current().model.info(), ads: live.current().inventory?.size }),
  }));
  app.get("/metrics", { schema: schemas.METRICS, onRequest }, async (_, reply) =>
    reply.type(metrics.registry.contentType).send(await scrape()),
  );
}

/**
 * Dynamic batching. The requests of one event-loop turn run back to back, with no system call in between to
 * evict the model from the processor's caches. Single ads with default options also share one library call.
 */
function dynamicBatcher(live: LiveModel): (request: ClassifyRequest) => Promise<Output> {
  const ads: AdInput[] = [];
  let batch: Promise<string[]> | undefined;
  function classifyBatch(): string[] {
    batch = undefined;
    return live.current().model.classifyBatchJson(ads.splice(0)).split("\n");
  }
  return async (request) => {
    const hasOptions = Object.keys(request).length > (request.top === 1 ? 2 : 1);
    const row = request.ads.length === 1 && !hasOptions && ads.push(request.ads[0]);
    batch ??= setImmediate().then(classifyBatch);
    const lines = await batch.catch(() => undefined);
    // One bad ad fails the whole batch. Run singly, only its own request fails.
    if (!row || !lines) return classifyAds(live.current().model, request);
    // Line n of the batch's JSON is `{"row":n,…}`, and each ad is row 1 of its own response.
    const fields = lines[row].slice(lines[row].indexOf(","), lines[row].lastIndexOf("}"));
    return { json: `{"results":[{"row":1${fields}}]}`, ads: 1 };
  };
}

/** Records a response in the metrics, sets its content type, and returns its body. */
export function respond(reply: FastifyReply, { json, ads = 0 }: Output, metrics: Metrics): Output["json"] {
  const { routeOptions, receivedAt }: TimedRequest = reply.request;
  const route = routeOptions.url ?? "other";
  metrics.requests.inc({ route, status: reply.statusCode });
  metrics.duration.observe({ route }, receivedAt ? (performance.now() - receivedAt) / 1000 : 0);
  metrics.ads.inc(ads);
  reply.type(JSON_TYPE);
  return json;
}

function isSmallClassify({ ads, top = 1, explain, exact, alpha, thorough }: ClassifyRequest): boolean {
  const cost = explain || exact || alpha ? limits.SLOW_OPTION_COST + top : top;
  return !thorough && ads.length * cost <= limits.MAX_SMALL_CATEGORIES;
}

function isSmallMatch({ page, ads, exact, top = 1, block = [] }: MatchRequest): boolean {
  const mayBeHtml = typeof page === "string" ? /^\s*</.test(page) : "html" in page;
  return !(ads || exact || mayBeHtml) && Math.max(top, block.length) <= limits.MAX_SMALL_LIST;
}
