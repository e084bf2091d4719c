import type { Settings } from "../classify/options.js";
import type { Predictions } from "../classify/predictions.js";
import {
  doubtfulSentences,
  type Embeddings,
  predictThoroughly,
} from "../classify/second-opinion/second-opinion.js";
import type { Encoder } from "../encoder/encoder.js";
import { type Predictor, predictAtThresholds, type ThresholdPredictions } from "../evaluate/thresholds.js";
import { SingleText } from "../io/read/ad-objects.js";
import { visibleText, visibleTexts } from "../io/read/ads/markup.js";
import type { AdBatch } from "../io/read/ads.js";
import type { RecordFormat } from "../io/write/records.js";
import type { LayoutOptions, Results } from "../io/write/results/layout.js";
import { createResultWriter, type ResultFormat, type Writer } from "../io/write/results.js";
import type { Printable } from "../io/write/table.js";
import { createVerdictWriter, type VerdictRows } from "../io/write/verdicts.js";
import type { LoadedModel } from "../model/loaded-model.js";
import type { Policy } from "../screen/policy.js";
import type { Screened, Screenings } from "../screen/screener.js";
import { CONTENT_1, cattaxOf } from "../taxonomy/cattax.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { type TextBatch, textAt } from "../text/text-batch.js";

/** Texts, and how to classify them. */
export interface Work {
  readonly texts: TextBatch;
  readonly settings: Settings;
  /** What `embed` gave for them. With it, doubtful ads get the second opinion. */
  readonly embeddings?: Embeddings;
}

export interface Formatting {
  readonly thorough?: boolean;
  readonly format: ResultFormat;
  readonly cattax?: number;
}

export interface FormatWork extends Omit<Work, "texts"> {
  readonly batch: AdBatch;
  readonly formatting: Formatting;
  readonly firstRow: number;
}

export interface ScreenWork extends Omit<FormatWork, "formatting"> {
  readonly policy: Policy;
  readonly format: RecordFormat;
}

export interface Formatted {
  readonly data: Printable;
  /** Each ad's best category or `ROOT`, or else its verdict. */
  readonly answers: Int32Array | Uint8Array;
}

/** What a thread can do with a batch of ads. The calling thread has one of these, and so does each worker. */
export class Tasks {
  private reused?: Predictions;
  /** Kept apart from that, so that calls which take turns do not drop and remake its posteriors. */
  private screened?: Predictions;
  private readonly single = new SingleText();
  /** The latest writer of each format, kept because a writer caches each category's encoded bytes. */
  private readonly writers = new Map<ResultFormat, { key: string; writer: Writer }>();
  private readonly verdictWriters = new Map<RecordFormat, Writer<VerdictRows>>();

  constructor(readonly model: LoadedModel) {}

  /** The embeddings of the texts that the fast model doubts. */
  async embed(texts: TextBatch, settings: Settings, encoder: Encoder): Promise<Embeddings> {
    const { model } = this;
    const visible = visibleTexts(texts, model.analyzer);
    const sentences = doubtfulSentences(model.classifier, model.secondOpinion, visible, settings);
    return new Map((await encoder.encode(sentences)).map((embedding, at) => [sentences[at], embedding]));
  }

  predict({ texts, settings, embeddings }: Work): Predictions {
    return this.predictor(embeddings).predict(visibleTexts(texts, this.model.analyzer), settings);
  }

  predictAtThresholds({ texts, settings, embeddings }: Work): ThresholdPredictions {
    return predictAtThresholds(
      this.predictor(embeddings),
      visibleTexts(texts, this.model.analyzer),
      settings,
    );
  }

  predictAndFormat({ batch, settings, embeddings, formatting, firstRow }: FormatWork): Formatted {
    const { texts } = batch;
    const predictions = embeddings
      ? this.predict({ texts, settings, embeddings })
      : this.predictInPlace(texts, settings);
    const data = this.writer(formatting, settings).rows({ batch, predictions, firstRow });
    return { data, answers: bestNodes(predictions) };
  }

  /** As `screen`, without the cost of a batch. */
  screenOne(text: string, settings: Settings, policy: Policy): Screenings {
    const visible = this.single.of(visibleText(text, this.model.analyzer));
    return this.screenVisible({ textOf: () => text, visible, settings }, policy);
  }

  screen({ texts, settings, embeddings }: Work, policy: Policy): Screenings {
    const visible = visibleTexts(texts, this.model.analyzer);
    return this.screenVisible({ textOf: (ad) => textAt(texts, ad), visible, settings }, policy, embeddings);
  }

  private screenVisible(batch: Screened, policy: Policy, embeddings?: Embeddings): Screenings {
    const { visible, settings } = batch;
    const predictions = embeddings
      ? this.predictor(embeddings).predict(visible, settings)
      : this.model.classifier.predict(visible, settings, this.screened);
    this.screened = predictions;
    return this.model.screener.screen(batch, predictions, policy);
  }

  screenAndFormat({ batch, policy, format, firstRow, ...work }: ScreenWork): Formatted {
    const screenings = this.screen({ ...work, texts: batch.texts }, policy);
    const data = this.verdictWriter(format).rows({ batch, firstRow, ...screenings });
    return { data, answers: screenings.verdicts };
  }

  verdictWriter(format: RecordFormat): Writer<VerdictRows> {
    const writer = this.verdictWriters.get(format) ?? createVerdictWriter(format);
    this.verdictWriters.set(format, writer);
    return writer;
  }

  /** The next call overwrites the result. */
  predictInPlace(texts: TextBatch, settings: Settings): Predictions {
    return this.predictVisible(visibleTexts(texts, this.model.analyzer), settings);
  }

  /** As `predictInPlace`, without the cost of a batch. */
  predictOne(text: string, settings: Settings): Predictions {
    return this.predictVisible(this.single.of(visibleText(text, this.model.analyzer)), settings);
  }

  private predictor(embeddings: Embeddings | undefined): Predictor {
    const { classifier } = this.model;
    if (!embeddings) return classifier;
    const opinion = this.model.secondOpinion;
    return {
      predict: (texts, settings) => predictThoroughly(classifier, opinion, embeddings, texts, settings),
    };
  }

  private predictVisible(texts: TextBatch, settings: Settings): Predictions {
    this.reused = this.model.classifier.predict(texts, settings, this.reused);
    return this.reused;
  }

  writer(formatting: { format: "json" }, settings: Settings): Writer<Results, string, Uint8Array>;
  writer(formatting: Formatting, settings: Settings): Writer;
  writer({ format, cattax, thorough }: Formatting, { top, explain }: Settings): Writer {
    // The JSON layout depends on no other option, so calls that vary `top` share one writer.
    const key = format === "json" ? `${cattax}` : `${cattax} ${top} ${explain} ${thorough}`;
    let kept = this.writers.get(format);
    if (kept?.key !== key) {
      const { taxonomy } = this.model;
      const hasLanguages = this.model.contents.classifier.vocabulary.dictionary !== undefined;
      kept = {
        key,
        writer: createResultWriter({
          format,
          cattax,
          top,
          explain,
          thorough,
          hasLanguages,
          ...categoriesFor(taxonomy, cattax),
        }),
      };
      this.writers.set(format, kept);
    }
    return kept.writer;
  }
}

/** The ids of Content 1.0 join the codes only where they are asked for, and only if the user's own mapping gave none. */
function categoriesFor(
  taxonomy: Taxonomy,
  cattax: number | undefined,
): Pick<LayoutOptions, "category" | "scheme" | "codeSchemes"> {
  const { scheme, codes, furtherIds } = taxonomy.data;
  const codeSchemes = codes.map((code) => code.scheme);
  if (!furtherIds || cattax !== cattaxOf(CONTENT_1) || [scheme, ...codeSchemes].includes(CONTENT_1))
    return { scheme, codeSchemes, category: (node) => taxonomy.category(node) };
  return {
    scheme,
    codeSchemes: [...codeSchemes, CONTENT_1],
    category(node) {
      const category = taxonomy.category(node);
      const [id] = textAt(furtherIds, node).split(" ");
      return id ? { ...category, codes: { ...category.codes, [CONTENT_1]: id } } : category;
    },
  };
}

function bestNodes({ count, top, found, nodes }: Predictions): Int32Array {
  const best = new Int32Array(count);
  for (let ad = 0; ad < count; ad++) best[ad] = found[ad] > 0 ? nodes[ad * top] : ROOT;
  return best;
}
