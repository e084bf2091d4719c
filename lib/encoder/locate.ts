// Finds an encoder's files, in a folder or through the hub's cache, and makes sure that they are the right ones.
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { AdtopicError, fileError } from "../errors.js";
import { sha256, unreachable } from "./download.js";
import { HubRepository, isHubName, MAIN, type Repository } from "./hub-repository.js";
import type { EncoderOptions } from "./options.js";
import { settingsOf, statedSettings } from "./settings.js";
import { DEFAULT_ENCODER, type EncoderSpec, ONNX_FILES, TOKENIZER_FILE } from "./spec.js";

/** An encoder that is on this machine. */
export interface LocalEncoder {
  readonly spec: EncoderSpec;
  readonly onnxPath: string;
  readonly tokenizerPath: string;
}

type Files = Omit<LocalEncoder, "spec"> & Pick<EncoderSpec, "onnxFile" | "checksum">;

/** The encoder for a new model. */
export async function chooseEncoder({ encoder, onDownload }: EncoderOptions): Promise<LocalEncoder> {
  if (encoder === undefined || (encoder === DEFAULT_ENCODER.name && !isFolder(encoder)))
    return findEncoder(DEFAULT_ENCODER, { onDownload });
  const repository = openRepository(encoder, onDownload);
  const { onnxFile, checksum, ...paths } = await requireFiles(encoder, repository, ONNX_FILES);
  if (!(repository instanceof HubRepository)) {
    const name = resolve(encoder);
    return {
      ...paths,
      spec: { name, onnxFile, checksum, ...(await settingsOf(basename(name), repository)) },
    };
  }
  const settings = await settingsOf(encoder, repository, (origin) =>
    isHubName(origin) ? new HubRepository(origin, MAIN) : undefined,
  );
  return {
    ...paths,
    spec: { name: encoder, revision: repository.revision, onnxFile, checksum, ...settings },
  };
}

/** The encoder that a model has recorded. The option `encoder` may say where a copy of it is. */
export async function findEncoder(
  spec: EncoderSpec,
  { encoder = spec.name, onDownload }: EncoderOptions,
): Promise<LocalEncoder> {
  const { name, revision, onnxFile } = spec;
  const isPinned = encoder === name && revision !== undefined && isHubName(name);
  const pinned = isPinned
    ? await readFiles(new HubRepository(name, revision, onDownload), [onnxFile])
    : undefined;
  if (pinned?.checksum === spec.checksum) return { ...pinned, spec };

  // A mirror may have the main branch alone. The checksum tells whether it will do.
  const repository = isPinned
    ? new HubRepository(name, MAIN, onDownload)
    : openRepository(encoder, onDownload);
  const files = await requireFiles(encoder, repository, new Set([onnxFile, ...ONNX_FILES]));
  const stated = isPinned ? {} : await statedSettings(repository);
  const [differing] =
    Object.entries({ checksum: files.checksum, ...stated }).find(
      ([key, value]) => value !== spec[key as keyof EncoderSpec],
    ) ?? [];
  if (!differing) return { ...files, spec };
  throw new AdtopicError(
    "ENCODER_MISMATCH",
    `the model was built with the encoder ${name}, and ${encoder} now has another ${differing}; to use it, build the model with --thorough --encoder ${encoder}`,
  );
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** A folder, if there is one of that name, as in Transformers. */
function openRepository(name: string, onDownload: EncoderOptions["onDownload"]): Repository {
  if (isFolder(name)) return { read: (file) => readIfThere(join(resolve(name), file)) };
  if (isHubName(name)) return new HubRepository(name, MAIN, onDownload);
  const message = `the encoder ${name} is no folder here, nor a name on the hub; --encoder says where it is`;
  throw new AdtopicError("FILE_NOT_FOUND", message);
}

async function readIfThere(path: string): ReturnType<Repository["read"]> {
  try {
    return { path, bytes: await readFile(path) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw fileError("read", path, error);
  }
}

async function readFiles(
  repository: Repository,
  choices: Iterable<EncoderSpec["onnxFile"]>,
): Promise<Files | undefined> {
  const tokenizer = await repository.read(TOKENIZER_FILE);
  if (!tokenizer) return undefined;
  for (const onnxFile of choices) {
    const onnx = await repository.read(onnxFile);
    if (!onnx) continue;
    const checksum = sha256(onnx.bytes, tokenizer.bytes);
    return { onnxFile, checksum, onnxPath: onnx.path, tokenizerPath: tokenizer.path };
  }
  return undefined;
}

async function requireFiles(
  name: string,
  repository: Repository,
  choices: Iterable<EncoderSpec["onnxFile"]>,
): Promise<Files> {
  const files = await readFiles(repository, choices);
  if (files) return files;
  const lack = `${TOKENIZER_FILE} with onnx/model.onnx or onnx/model_quantized.onnx`;
  if (repository instanceof HubRepository) throw unreachable(name, `it shows no ${lack}`);
  throw new AdtopicError("FILE_NOT_FOUND", `the encoder's folder ${name} has no ${lack}`);
}
