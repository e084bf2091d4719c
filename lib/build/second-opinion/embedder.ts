import { sentenceOf } from "../../classify/second-opinion/candidates.js";
import type { Embeddings } from "../../classify/second-opinion/second-opinion.js";
import { Encoder } from "../../encoder/encoder.js";
import { chooseEncoder } from "../../encoder/locate.js";
import { DEFAULT_ENCODER, type EncoderSpec } from "../../encoder/spec.js";
import { defaultThreads } from "../../parallel/pool.js";
import type { BuildOptions } from "../options.js";

const TEXTS_PER_REPORT = 2048;

/** A build's encoder. It opens when it is first needed, and encodes no text twice. */
export class Embedder {
  private readonly known = new Map<string, Float32Array>();
  readonly embeddings: Embeddings = this.known;
  private encoder?: Encoder;

  constructor(
    private readonly options: Pick<BuildOptions, "encoder" | "onDownload" | "threads" | "onProgress">,
  ) {}

  /** Right from the start for the default encoder, and for any other once it is open. */
  get spec(): EncoderSpec {
    return this.encoder?.spec ?? DEFAULT_ENCODER;
  }

  async open(): Promise<Encoder> {
    const { options } = this;
    this.encoder ??= await Encoder.open(() => chooseEncoder(options), options.threads ?? defaultThreads());
    return this.encoder;
  }

  /** Takes ads' texts, with their fields joined. */
  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    const sentences = texts.map(sentenceOf);
    const unknown = [...new Set(sentences)].filter((sentence) => !this.known.has(sentence));
    for (let from = 0; from < unknown.length; from += TEXTS_PER_REPORT) {
      this.options.onProgress?.("encoding", from / unknown.length);
      const embeddings = await (await this.open()).encode(unknown.slice(from, from + TEXTS_PER_REPORT));
      for (const [at, embedding] of embeddings.entries()) this.known.set(unknown[from + at], embedding);
    }
    return sentences.map((sentence) => this.known.get(sentence) as Float32Array);
  }

  close(): void {
    this.encoder?.close();
  }
}
