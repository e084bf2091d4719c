// A sentence encoder in child processes. Threads will not do: ending one while ONNX Runtime works aborts the program.
import { type ChildProcess, fork } from "node:child_process";
import { range, sumOf } from "../arrays.js";
import { AdtopicError } from "../errors.js";
import { hasDependency } from "../package-root.js";
import { entryPoint } from "../parallel/pool.js";
import type { LocalEncoder } from "./locate.js";
import type { EncoderSpec } from "./spec.js";
import type { Reply } from "./worker.js";

const RUNTIME = "onnxruntime-node";
/** Without the flag, its install script fetches CUDA libraries that are not used. */
const INSTALL = `npm install ${RUNTIME} --ignore-scripts`;
/** Far more than a token has on average, so that a long text can be cut before it is tokenized. */
const CHARACTERS_PER_TOKEN = 16;
const TEXTS_PER_TASK = 16;
/** Another process starts only while this many tasks wait for each, as it takes as long to load as they do to run. */
const BACKLOG = 8;

interface Task {
  readonly texts: readonly string[];
  resolve(embeddings: Float32Array[]): void;
  reject(error: Error): void;
}

export class Encoder {
  readonly spec: EncoderSpec;
  dimensions = 0;
  /** Each call's tasks, last first. Calls take turns, so that a short one never waits for all of a long one. */
  private readonly waiting: Task[][] = [];
  /** Each process, and what it is working on. */
  private readonly running = new Map<ChildProcess, Task | undefined>();
  private isClosed = false;

  private constructor(
    private readonly local: LocalEncoder,
    private readonly maxProcesses: number,
  ) {
    this.spec = local.spec;
  }

  /** Looks for the runtime before anything is fetched, and runs one text, so that any fault shows at once. */
  static async open(locate: () => Promise<LocalEncoder>, maxProcesses: number): Promise<Encoder> {
    if (!hasDependency(RUNTIME)) {
      const message = `the second opinion needs ${RUNTIME}; install it beside adtopic with: ${INSTALL}`;
      throw new AdtopicError("ENCODER_UNAVAILABLE", message);
    }
    const encoder = new Encoder(await locate(), maxProcesses);
    try {
      encoder.dimensions = (await encoder.encode(["ad"]))[0].length;
    } catch (error) {
      encoder.close();
      throw error;
    }
    return encoder;
  }

  /** Each text's unit embedding, which depends on that text alone. */
  async encode(texts: readonly string[]): Promise<Float32Array[]> {
    if (this.isClosed) throw closed();
    const cut = texts.map((text) => text.slice(0, CHARACTERS_PER_TOKEN * this.spec.maxTokens));
    const tasks: Task[] = [];
    const answers = range(Math.ceil(texts.length / TEXTS_PER_TASK)).map(
      (task) =>
        new Promise<Float32Array[]>((resolve, reject) => {
          const from = task * TEXTS_PER_TASK;
          tasks.push({ texts: cut.slice(from, from + TEXTS_PER_TASK), resolve, reject });
        }),
    );
    if (tasks.length > 0) this.waiting.push(tasks.reverse());
    this.dispatch();
    return (await Promise.all(answers)).flat();
  }

  close(): void {
    this.isClosed = true;
    for (const task of this.waiting.splice(0).flat()) task.reject(closed());
    for (const child of this.running.keys()) this.end(child, closed());
  }

  private dispatch(): void {
    const { running, waiting } = this;
    const backlog = sumOf(waiting, (tasks) => tasks.length);
    while (running.size < this.maxProcesses && backlog > BACKLOG * running.size) this.start();
    for (const [child, current] of running) {
      if (current) continue;
      const tasks = waiting.shift() ?? [];
      const task = tasks.pop();
      if (tasks.length > 0) waiting.push(tasks);
      running.set(child, task);
      if (task) child.send(task.texts);
      // An idle process lets the program end.
      for (const handle of [child, child.channel]) handle?.[task ? "ref" : "unref"]();
    }
  }

  private start(): void {
    const child = fork(entryPoint("encoder"), [JSON.stringify(this.local)], {
      serialization: "advanced",
      stdio: "ignore",
      // Its garbage is small and dies young, so a young generation that grew would only take memory.
      execArgv: ["--max-semi-space-size=2"],
      // The runtime would otherwise report to Microsoft.
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
    });
    const fail = (code: "ENCODER_UNAVAILABLE" | "WORKER_FAILED", reason: unknown): void => {
      const [line] = String(reason).split("\n");
      this.end(child, new AdtopicError(code, `the encoder ${this.spec.name} failed: ${line}`));
    };
    child.on("error", ({ message }) => fail("WORKER_FAILED", message));
    child.on("exit", (status, signal) => fail("WORKER_FAILED", `its process ended with ${signal ?? status}`));
    child.on("message", (reply: Reply) => {
      if ("error" in reply) return fail("ENCODER_UNAVAILABLE", reply.error);
      if (!this.running.has(child)) return;
      // Copied, as a view would hold the whole message.
      this.running.get(child)?.resolve(reply.embeddings.map((embedding) => embedding.slice()));
      this.running.set(child, undefined);
      this.dispatch();
    });
    this.running.set(child, undefined);
  }

  /** If it was at work, the waiting tasks fail too, or a process that cannot start would be tried once for each. */
  private end(child: ChildProcess, error: Error): void {
    const task = this.running.get(child);
    if (!this.running.delete(child)) return;
    child.kill("SIGKILL");
    for (const { reject } of task ? [task, ...this.waiting.splice(0).flat()] : []) reject(error);
  }
}

const closed = (): AdtopicError => new AdtopicError("MODEL_CLOSED", "the model is closed");
