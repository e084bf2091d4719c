import { STARTER_MODEL } from "../assets.js";
import { oneOf, requiredText } from "../check-options.js";
import { Classifier } from "../classify/classifier.js";
import { Explainer } from "../classify/explain.js";
import type { ResolvedOptions } from "../classify/options.js";
import type { Answers, Explanation } from "../classify/predictions.js";
import { chooseEngine, type EngineOptions, optionsOf } from "../engine/choose.js";
import type { Engine, FileImage, ImageHandle } from "../engine/engine.js";
import { ENGINE_NAMES } from "../engine/engine.js";
import { AdtopicError } from "../errors.js";
import { decode } from "../storage/container.js";
import { readModelFile } from "../storage/read.js";
import { Taxonomy } from "../taxonomy/taxonomy.js";
import type { TextBatch } from "../text/text-batch.js";
import { checkContents, type ModelContents } from "./contents.js";

export interface OpenOptions extends EngineOptions {
  /**
   * Maps the file itself, so that processes share its pages, where the default is a private copy. The file
   * must then never be rewritten while it is open: that would crash the process.
   */
  readonly inPlace?: boolean;
}

/** Lets another thread use a model that this one has open, with no copy. */
export interface SharedModel {
  readonly engine: EngineOptions;
  readonly handle: ImageHandle;
}

/** An open model file, with the scratch space that one thread needs to use it. The shells build on this. */
export class LoadedModel {
  readonly taxonomy: Taxonomy;
  private isOpen = true;
  private openClassifier?: Classifier;
  private readonly cleanUps: (() => void)[] = [];

  private constructor(
    readonly engine: Engine,
    private readonly image: FileImage,
    private readonly openContents: ModelContents,
  ) {
    this.taxonomy = new Taxonomy(openContents.taxonomy);
  }

  static open(path: string = STARTER_MODEL, options: OpenOptions = {}): LoadedModel {
    oneOf("engine", options.engine, ENGINE_NAMES);
    const engine = chooseEngine(options);
    const { image, contents } = readModelFile(
      requiredText("the model's path", path),
      engine,
      options.inPlace === true,
      checkContents,
    );
    return new LoadedModel(engine, image, contents);
  }

  static join(shared: SharedModel): LoadedModel {
    const engine = chooseEngine(shared.engine);
    const image = engine.join(shared.handle);
    return new LoadedModel(engine, image, decode(image.buffer) as ModelContents);
  }

  /** Views of the file, which read as zeros once the model is closed. */
  get contents(): ModelContents {
    this.checkOpen();
    return this.openContents;
  }

  get classifier(): Classifier {
    this.checkOpen();
    this.openClassifier ??= this.own(
      new Classifier(this.openContents.classifier, this.taxonomy, this.engine),
    );
    return this.openClassifier;
  }

  get size(): number {
    return this.image.buffer.byteLength;
  }

  /** Each ad's explanation, if the options ask for them. */
  explain(
    texts: TextBatch,
    answers: Answers,
    options: ResolvedOptions,
  ): (Explanation | undefined)[] | undefined {
    if (!options.explain) return undefined;
    const explainer = new Explainer(this.classifier);
    return Array.from(texts.ends, (_, ad) =>
      answers.found[ad] > 0
        ? explainer.explain(texts, ad, answers.nodes[ad * answers.top], options)
        : undefined,
    );
  }

  share(): SharedModel {
    this.checkOpen();
    return { engine: optionsOf(this.engine), handle: this.image.handle };
  }

  /** Closes a resource along with the model. */
  own<T extends { close(): void }>(resource: T): T {
    this.cleanUps.push(() => resource.close());
    return resource;
  }

  checkOpen(): void {
    if (!this.isOpen) throw new AdtopicError("MODEL_CLOSED", "the model is closed");
  }

  close(): void {
    this.isOpen = false;
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
    this.image.close();
  }
}
