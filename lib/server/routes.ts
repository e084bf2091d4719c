import type { IncomingMessage } from "node:http";
import { mebibytes } from "../io/bytes/limits.js";
import type { Guard } from "./access.js";
import { type Answer, refusal, refusalFor } from "./answer.js";
import type { Query } from "./fields.js";
import type { LargeRequest } from "./large-jobs.js";
import { MAX_BODY_BYTES, MAX_QUEUED, MAX_SMALL_BYTES } from "./limits.js";
import type { LiveModel } from "./live-model.js";
import type { Metrics } from "./metrics.js";
import { isSmallClassify, isSmallMatch, readClassify, readLoneAd, readMatch } from "./requests.js";

export interface Route {
  readonly method: "GET" | "POST";
  readonly url: string;
  /** Never throws or rejects. */
  answer(body: Uint8Array, query: Query): Answer | Promise<Answer>;
}

const BUSY = refusal(503, "BUSY", `${MAX_QUEUED} large requests are under way; try again shortly`);
export const TOO_LARGE = refusal(
  413,
  "LIMIT_EXCEEDED",
  `a request's body may hold at most ${mebibytes(MAX_BODY_BYTES)}`,
);

/** The routes that use the model. Small requests are answered on the spot, and large ones queue for a thread. */
export class Routes {
  readonly classify: Route;
  readonly all: readonly Route[];

  constructor(
    private readonly live: LiveModel,
    readonly guard: Guard,
    readonly metrics: Metrics,
    private readonly log: (message: string) => void,
  ) {
    this.classify = this.route("POST", "/v1/classify", (body) => {
      const request = body.length <= MAX_SMALL_BYTES && readClassify(body);
      if (request && isSmallClassify(request)) return live.edition.service.classify(request);
      return this.queue({ job: "classify", body, query: {} });
    });
    this.all = [
      this.classify,
      this.route("POST", "/v1/classify/file", (body, query) =>
        this.queue({ job: "classifyFile", body, query }),
      ),
      this.route("POST", "/v1/match", (body) => {
        const request = body.length <= MAX_SMALL_BYTES && readMatch(body);
        if (request && isSmallMatch(request)) return live.edition.service.match(request);
        return this.queue({ job: "match", body, query: {} });
      }),
      this.route("GET", "/v1/suggest", (_, query) => live.edition.service.suggest(query)),
      this.route("GET", "/v1/model", () => live.edition.service.describe()),
    ];
  }

  /** Answers `classify` for several bodies. Lone ads share a batch, which costs less for each. */
  classifyAll(bodies: readonly Uint8Array[]): (Answer | Promise<Answer>)[] {
    const { classify, metrics } = this;
    const start = performance.now();
    const ads = bodies.map(readLoneAd);
    let shared: Answer[];
    try {
      shared = this.live.edition.service.classifyEach(ads.filter((ad) => ad !== undefined));
    } catch {
      // One by one, only the request at fault fails.
      return bodies.map((body) => classify.answer(body, {}));
    }
    metrics.ads += shared.length;
    if (shared.length > 0)
      metrics.of(classify.url).record(200, (performance.now() - start) / 1000, shared.length);
    let next = 0;
    return bodies.map((body, i) => (ads[i] === undefined ? classify.answer(body, {}) : shared[next++]));
  }

  /** Refuses a request before its body is read. A large body has its place in the queue while it arrives. */
  admit(request: IncomingMessage): Answer | undefined {
    const { metrics } = this;
    const { headers } = request;
    const refused = this.guard(headers);
    if (refused) return refused;
    const length = Number(headers["content-length"] ?? 0);
    if (length <= MAX_SMALL_BYTES && headers["transfer-encoding"] === undefined) return undefined;
    if (length > MAX_BODY_BYTES) return TOO_LARGE;
    if (metrics.queued >= MAX_QUEUED) return BUSY;
    metrics.queued++;
    const leave = (): void => {
      request.off("end", leave).off("close", leave);
      metrics.queued--;
    };
    request.on("end", leave).on("close", leave);
    return undefined;
  }

  /** The answer to a fault of ours. An error's message may quote the request, so only its place is logged. */
  fault(url: string, { name, message, stack = "" }: Error): Answer {
    this.log(`${name} in ${url}, ${stack.replace(message, "").match(/^ +(at .*)/m)?.[1]}`);
    return refusal(500, "INTERNAL", "the server failed; its log says where");
  }

  private queue(request: LargeRequest): Answer | Promise<Answer> {
    if (this.metrics.queued >= MAX_QUEUED) return BUSY;
    const job = this.live.edition.run(request);
    this.metrics.queued++;
    return job.finally(() => this.metrics.queued--);
  }

  private route(method: Route["method"], url: string, respond: Route["answer"]): Route {
    const own = this.metrics.of(url);
    const failed = (error: unknown): Answer => refusalFor(error) ?? this.fault(url, error as Error);
    const counted = (answer: Answer, start: number): Answer => {
      this.metrics.ads += answer.ads ?? 0;
      own.record(answer.status, (performance.now() - start) / 1000);
      return answer;
    };
    // Not an async function, whose promise would cost a small request as much as its ad does.
    const answer: Route["answer"] = (body, query) => {
      const start = performance.now();
      try {
        const given = respond(body, query);
        if ("status" in given) return counted(given, start);
        return given.catch(failed).then((ready) => counted(ready, start));
      } catch (error) {
        return counted(failed(error), start);
      }
    };
    return { method, url, answer };
  }
}
