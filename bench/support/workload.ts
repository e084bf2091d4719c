import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "../../dist/arrays.js";
import { Random } from "../../dist/random.js";
import { generate } from "../generate/generate.js";
import { adtopic, type Command, seconds } from "./commands.js";
import { CORPORA, cached, DATA } from "./paths.js";

export interface Settings {
  /** How many ads the whole commands classify. */
  readonly ads: number;
  readonly rounds: number;
  /** Keeps the models of an earlier run. */
  readonly reuse: boolean;
}

/** Stands in for the public corpora where they are absent. */
export const GENERATED = "generated";

/** A corpus, and the files made from it when they are first asked for. */
export class Workload {
  private readonly built = new Set<string>();

  private constructor(
    readonly name: string,
    private readonly folder: string,
    private readonly queries: string,
    readonly settings: Settings,
  ) {}

  static async of(name: string, settings: Settings): Promise<Workload> {
    if (CORPORA.includes(name))
      return new Workload(name, join(DATA, "corpora", name), join(DATA, "queries.txt"), settings);
    if (name !== GENERATED)
      throw new Error(`the corpora are ${[...CORPORA, GENERATED].join(", ")}, not ${name}`);
    await generate(cached(GENERATED), 0.02, 0);
    return new Workload(name, cached(GENERATED), join(cached(GENERATED), "queries.txt"), settings);
  }

  /** Each document's category and text. */
  documents(split: "train" | "test"): [string, string][] {
    const lines = readFileSync(join(this.folder, `${split}.tsv`), "utf8")
      .trimEnd()
      .split("\n");
    return lines
      .slice(1)
      .map((line) => [
        line.slice(0, line.indexOf("\t")),
        line.slice(line.indexOf("\t")).replaceAll("\t", " ").trim(),
      ]);
  }

  /** Test texts with their words shuffled, so that none repeats. */
  ads(count: number = this.settings.ads): string[] {
    const random = new Random(1);
    const texts = this.documents("test").map(([, text]) => text.split(/ +/));
    return Array.from({ length: count }, (_, i) => {
      const words = texts[i % texts.length];
      return random
        .shuffle(range(words.length))
        .map((at) => words[at])
        .join(" ");
    });
  }

  /** A file of the ads, which `lineOf` writes one to a line. */
  adsFile(
    extension = "txt",
    lineOf: (ad: string, index: number) => string = String,
    count: number = this.settings.ads,
  ): string {
    const path = cached(`${this.name}.${count}.${extension}`);
    // Joined as bytes, since millions of long ads would pass the longest string.
    if (!existsSync(path))
      writeFileSync(path, Buffer.concat(this.ads(count).map((ad, i) => Buffer.from(`${lineOf(ad, i)}\n`))));
    return path;
  }

  buildCommand(method: string): Command {
    this.built.add(method);
    return adtopic(
      "build",
      "--docs",
      join(this.folder, "train.tsv"),
      "--queries",
      this.queries,
      "--method",
      method,
      "--out",
      this.modelPath(method),
    );
  }

  model(method = "auto"): string {
    const path = this.modelPath(method);
    if (!this.built.has(method) && !(this.settings.reuse && existsSync(path)))
      seconds(this.buildCommand(method));
    return path;
  }

  private modelPath(method: string): string {
    return cached(`${this.name}.${method}.model`);
  }
}

export function classify(file: string, model: string, ...flags: string[]): Command {
  return adtopic("classify", file, "--model", model, "--threads", "1", "--format", "tsv", ...flags);
}
