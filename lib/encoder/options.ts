import { invalid } from "../check-options.js";
import { AdtopicError } from "../errors.js";

export interface EncoderOptions {
  /** A sentence encoder with an ONNX file: its name on the Hugging Face hub, or its folder. */
  readonly encoder?: string;
  /** Told how much of a file has come from the hub. `total` is absent if the hub does not say. */
  readonly onDownload?: (file: string, bytes: number, total?: number) => void;
}

export interface ThoroughOptions extends EncoderOptions {
  /** Has a sentence encoder give a second opinion on the doubtful ads. It needs the package onnxruntime-node. */
  readonly thorough?: boolean;
}

/** Checks the options, and tells whether they ask for a second opinion. */
export function isThorough({ thorough, encoder }: ThoroughOptions): boolean {
  if (encoder !== undefined && (typeof encoder !== "string" || encoder === ""))
    throw invalid("encoder", "a name on the hub or a folder", encoder);
  if (encoder !== undefined && !thorough)
    throw new AdtopicError("INVALID_OPTION", "an encoder is used only with --thorough");
  return thorough === true;
}
