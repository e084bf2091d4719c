export const POOLINGS = ["mean", "cls", "max", "lasttoken"] as const;
export type Pooling = (typeof POOLINGS)[number];

/** Where an encoder may keep its ONNX file. The int8 one comes first, as it is several times faster. */
export const ONNX_FILES = [
  "onnx/model_quantized.onnx",
  "onnx/model.onnx",
  "model_quantized.onnx",
  "model.onnx",
] as const;
export const TOKENIZER_FILE = "tokenizer.json";

/** How a text goes in, and how its tokens' states become one embedding. */
export interface EncoderSettings {
  readonly pooling: Pooling;
  /** Put before each text, as E5's "query: ". */
  readonly prefix: string;
  readonly maxTokens: number;
}

/** What a model file records of its sentence encoder: enough to find it, and to tell it from any other. */
export interface EncoderSpec extends EncoderSettings {
  /** A name on the Hugging Face hub, or a folder's absolute path. */
  readonly name: string;
  /** The hub's commit. A folder has none. */
  readonly revision?: string;
  readonly onnxFile: (typeof ONNX_FILES)[number];
  /** SHA-256 of the ONNX file followed by the tokenizer's. */
  readonly checksum: string;
}

export const DEFAULT_ENCODER: EncoderSpec = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  onnxFile: "onnx/model_quantized.onnx",
  checksum: "6ea94d8f890e7e0ec326cd8e75eacdcbed9611a0c3d7cbff4e5eac08969213a8",
  pooling: "mean",
  prefix: "",
  maxTokens: 128,
};

/** Whether two encoders give the same embeddings, wherever each is kept. */
export function isSameEncoder(left: EncoderSpec, right: EncoderSpec): boolean {
  return (["checksum", "pooling", "prefix", "maxTokens"] as const).every((key) => left[key] === right[key]);
}
