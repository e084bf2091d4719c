// An encoder's pooling, prefix and length, from the files in which Sentence Transformers and Transformers keep them.
import { AdtopicError } from "../errors.js";
import type { Repository } from "./hub-repository.js";
import { type EncoderSettings, POOLINGS, type Pooling, TOKENIZER_FILE } from "./spec.js";

/** The fields that are read, of all those files. */
interface Config {
  readonly _name_or_path?: string;
  readonly max_position_embeddings?: number;
  readonly max_seq_length?: number;
  readonly model_max_length?: number;
  readonly truncation?: { readonly max_length?: number } | null;
  readonly prompts?: Readonly<Record<string, string>>;
  readonly default_prompt_name?: string | null;
  readonly [pooling: `pooling_mode${string}`]: unknown;
}

const POOLING_FLAGS: Readonly<Record<string, Pooling>> = {
  pooling_mode_mean_tokens: "mean",
  pooling_mode_mean_sqrt_len_tokens: "mean",
  pooling_mode_cls_token: "cls",
  pooling_mode_max_tokens: "max",
  pooling_mode_lasttoken: "lasttoken",
};

/** What these families' model cards ask for, and their files do not say. */
const CONVENTIONS: readonly (readonly [RegExp, Partial<EncoderSettings>])[] = [
  [/\be5-/i, { prefix: "query: " }],
  [/\bnomic-embed-text/i, { prefix: "classification: " }],
  [/\bbge-/i, { pooling: "cls" }],
];
/** BERT's, for an encoder that states none. */
const USUAL_LENGTH = 512;

export async function readConfig(repository: Repository, file: string): Promise<Config> {
  const found = await repository.read(file);
  try {
    return found ? Object(JSON.parse(found.bytes.toString())) : {};
  } catch (cause) {
    throw new AdtopicError("BAD_INPUT", `${found?.path} is not JSON`, { cause });
  }
}

/** The settings that Sentence Transformers' own files state. */
export async function statedSettings(repository: Repository): Promise<Partial<EncoderSettings>> {
  const pooling = poolingOf(await readConfig(repository, "1_Pooling/config.json"));
  const { prompts, default_prompt_name } = await readConfig(repository, "config_sentence_transformers.json");
  const prefix = [default_prompt_name, "classification", "query"]
    .map((name) => prompts?.[name ?? ""])
    .find(Boolean);
  const { max_seq_length } = await readConfig(repository, "sentence_bert_config.json");
  return {
    ...(pooling && { pooling }),
    ...(typeof prefix === "string" && { prefix }),
    ...(isLength(max_seq_length) && { maxTokens: max_seq_length }),
  };
}

/** An export to ONNX often lacks those files. It then takes the pooling and prefix of the model that it came from. */
export async function settingsOf(
  name: string,
  repository: Repository,
  openOriginal?: (name: string) => Repository | undefined,
): Promise<EncoderSettings> {
  const stated = await statedSettings(repository);
  const { _name_or_path: origin = "", max_position_embeddings } = await readConfig(repository, "config.json");
  const original = stated.pooling ? undefined : openOriginal?.(origin);
  const inherited = original && (await statedSettings(original));
  const [, convention] = CONVENTIONS.find(([family]) => family.test(`${name} ${origin}`)) ?? [];
  const lengths = [
    (await readConfig(repository, TOKENIZER_FILE)).truncation?.max_length,
    (await readConfig(repository, "tokenizer_config.json")).model_max_length,
    max_position_embeddings,
  ].filter(isLength);
  const maxTokens = lengths.length > 0 ? Math.min(...lengths) : USUAL_LENGTH;
  return { pooling: "mean", prefix: "", ...convention, ...inherited, maxTokens, ...stated };
}

/** Transformers writes 1e30 for no limit. */
function isLength(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) > 2;
}

function poolingOf(config: Config): Pooling | undefined {
  const flags = Object.entries(config).filter(([key, value]) => key.startsWith("pooling_mode_") && value);
  const modes = [config.pooling_mode ?? flags.map(([key]) => POOLING_FLAGS[key] ?? key)].flat();
  const pooling = POOLINGS.find((known) => known === modes[0]);
  if (modes.length > (pooling ? 1 : 0)) {
    const message = `the encoder pools by ${modes.join(" and ")}; adtopic knows one of ${POOLINGS.join(", ")}`;
    throw new AdtopicError("BAD_INPUT", message);
  }
  return pooling;
}
