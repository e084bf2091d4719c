import type { Settings } from "../classify/options.js";
import type { Predictions } from "../classify/predictions.js";
import { predictAtThresholds, type ThresholdPredictions } from "../evaluate/thresholds.js";
import { SingleText } from "../io/read/ad-objects.js";
import { visibleText, visibleTexts } from "../io/read/ads/markup.js";
import type { AdBatch } from "../io/read/ads.js";
import { createResultWriter, type ResultFormat, type ResultWriter } from "../io/write/results.js";
import type { Printable } from "../io/write/table.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import type { TextBatch } from "../text/text-batch.js";

/** Texts, and how to classify them. */
export interface Work {
  readonly texts: TextBatch;
  readonly settings: Settings;
}

export interface Formatting {
  readonly format: ResultFormat;
  readonly cattax?: number;
}

export interface FormatWork {
  readonly batch: AdBatch;
  readonly settings: Settings;
  readonly formatting: Formatting;
  readonly firstRow: number;
}

export interface Formatted {
  readonly data: Printable;
  /** Each ad's best category, or `ROOT`. */
  readonly nodes: Int32Array;
}

/** What a thread can do with a batch of ads. The calling thread has one of these, and so does each worker. */
export class Tasks {
  private reused?: Predictions;
  private readonly single = new SingleText();
  /** The latest writer of each format, kept because a writer caches each category's encoded bytes. */
  private readonly writers = new Map<ResultFormat, { key: string; writer: ResultWriter }>();

  constructor(readonly model: LoadedModel) {}

  predict({ texts, settings }: Work): Predictions {
    return this.model.classifier.predict(visibleTexts(texts, this.model.analyzer), settings);
  }

  predictAtThresholds({ texts, settings }: Work): ThresholdPredictions {
    return predictAtThresholds(this.model.classifier, visibleTexts(texts, this.model.analyzer), settings);
  }

  predictAndFormat({ batch, settings, formatting, firstRow }: FormatWork): Formatted {
    const predictions = this.predictInPlace(batch.texts, settings);
    const data = this.writer(formatting, settings).rows(batch, predictions, firstRow);
    return { data, nodes: bestNodes(predictions) };
  }

  /** The next call overwrites the result. */
  predictInPlace(texts: TextBatch, settings: Settings): Predictions {
    return this.predictVisible(visibleTexts(texts, this.model.analyzer), settings);
  }

  /** As `predictInPlace`, without the cost of a batch. */
  predictOne(text: string, settings: Settings): Predictions {
    return this.predictVisible(this.single.of(visibleText(text, this.model.analyzer)), settings);
  }

  private predictVisible(texts: TextBatch, settings: Settings): Predictions {
    this.reused = this.model.classifier.predict(texts, settings, this.reused);
    return this.reused;
  }

  writer(formatting: { format: "json" }, settings: Settings): ResultWriter<string, Uint8Array>;
  writer(formatting: Formatting, settings: Settings): ResultWriter;
  writer({ format, cattax }: Formatting, { top, explain }: Settings): ResultWriter {
    // The JSON layout depends on no option, so calls that vary `top` share one writer.
    const key = format === "json" ? "" : `${cattax} ${top} ${explain}`;
    let kept = this.writers.get(format);
    if (kept?.key !== key) {
      const { taxonomy } = this.model;
      const { scheme, codes } = taxonomy.data;
      const codeSchemes = codes.map((code) => code.scheme);
      const category = (node: number) => taxonomy.category(node);
      kept = {
        key,
        writer: createResultWriter({ format, cattax, top, explain, category, scheme, codeSchemes }),
      };
      this.writers.set(format, kept);
    }
    return kept.writer;
  }
}

function bestNodes({ count, top, found, nodes }: Predictions): Int32Array {
  const best = new Int32Array(count);
  for (let ad = 0; ad < count; ad++) best[ad] = found[ad] > 0 ? nodes[ad * top] : ROOT;
  return best;
}
