import type { Encoder } from "../encoder/encoder.js";
import { type EncoderOptions, isThorough, type ThoroughOptions } from "../encoder/options.js";
import { AdtopicError } from "../errors.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { resolveThreads } from "./threads.js";

/** Each model's encoders, by the option `encoder`. They close with it. */
const encoders = new WeakMap<LoadedModel, Map<string | undefined, Promise<Encoder>>>();

/** The model's encoder if the options ask for it. The first call fixes how many processes it may have. */
export async function encoderFor(
  model: LoadedModel,
  options: ThoroughOptions & { readonly threads?: number },
): Promise<Encoder | undefined> {
  if (!isThorough(options)) return undefined;
  const opened = encoders.get(model) ?? new Map<string | undefined, Promise<Encoder>>();
  encoders.set(model, opened);
  const opening = opened.get(options.encoder) ?? open(model, options, resolveThreads(options.threads));
  opened.set(options.encoder, opening);
  // A later call tries again.
  opening.catch(() => opened.delete(options.encoder));
  return opening;
}

async function open(model: LoadedModel, options: EncoderOptions, processes: number): Promise<Encoder> {
  const { encoder: spec, head } = model.secondOpinion;
  const [{ Encoder }, { findEncoder }] = await Promise.all([
    import("../encoder/encoder.js"),
    import("../encoder/locate.js"),
  ]);
  const encoder = await Encoder.open(() => findEncoder(spec, options), processes);
  try {
    model.checkOpen();
    if (encoder.dimensions * head.scales.length !== head.cells.length)
      throw new AdtopicError("MODEL_DAMAGED", "the model's second opinion does not fit its encoder");
    return model.own(encoder);
  } catch (error) {
    encoder.close();
    throw error;
  }
}
