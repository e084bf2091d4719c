import type { MethodName } from "../classify/method.js";
import type { EncoderOptions } from "../encoder/options.js";
import type { EngineOptions } from "../engine/choose.js";
import type { Source } from "../io/bytes/source.js";
import type { DocumentOptions } from "../io/read/documents.js";
import type { Documents } from "../io/read/labelled-batches.js";
import type { TaxonomySource } from "../taxonomy/category.js";
import type { AnalyzerName } from "../text/analyzer.js";

export interface BuildOptions extends DocumentOptions, EngineOptions, EncoderOptions {
  /** Where to write the model. A file already there is replaced only once the new one is whole. */
  readonly out: string;
  readonly docs?: Documents;
  /** Gives the categories their ids, and is enough on its own. */
  readonly taxonomy?: Source | TaxonomySource;
  /**
   * `true` adds the starter corpus to `docs`, under its own taxonomy if no other is given. By default it is
   * added only under a `taxonomy` that comes with few documents or none; `false` never uses it.
   */
  readonly starter?: boolean;
  /** Files that give the categories `codes` in other taxonomies. */
  readonly mapping?: Source | readonly Source[];
  /** Query logs, for expansion and `related`. */
  readonly queries?: Source | readonly Source[];
  /** Their columns with the query and with its count. By default they are found by their names. */
  readonly queryColumns?: readonly string[];
  readonly countColumn?: string;
  /** Documents to tune on and never train on. By default some of `docs` are held out, then trained on too. */
  readonly validation?: Documents;
  /** Word vectors in GloVe's or fastText's text format, or `false` for none. Default: the built-in English ones. */
  readonly vectors?: Source | false;
  /** How many of the commonest words keep vectors, at 100 to 250 bytes each. The default depends on the kind of model. */
  readonly vectorWords?: number;
  /** Adds a head for a sentence encoder, so that the model can be asked for a second opinion. */
  readonly thorough?: boolean;
  /** Default `auto`. */
  readonly method?: MethodName;
  /** Default: that of most documents' language, or else `english`. */
  readonly analyzer?: AnalyzerName;
  /** Associations need this many queries with a term (`minF`) and a pair (`minCo`). Defaults grow with the log. */
  readonly minF?: number;
  readonly minCo?: number;
  /** The most words in a suggested phrase, up to 10. Default 4. */
  readonly maxPhrase?: number;
  /** Unlabelled ads or pages, for `suggest`: each confidently classified one adds its phrases to its category. */
  readonly unlabelled?: Source | readonly Source[];
  /** Their columns with the text. By default they are found by their names. */
  readonly unlabelledColumns?: readonly string[];
  /** Default: one for each core. The model does not depend on it. */
  readonly threads?: number;
  /** Told each stage, and sometimes the share of it that is done. */
  readonly onProgress?: (stage: string, done?: number) => void;
}
