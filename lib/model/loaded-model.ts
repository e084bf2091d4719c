import { STARTER_MODEL } from "../assets.js";
import { oneOf, requiredText } from "../check-options.js";
import { Classifier } from "../classify/classifier.js";
import type { SecondOpinion } from "../classify/second-opinion/second-opinion.js";
import { chooseEngine, type EngineOptions, optionsOf } from "../engine/choose.js";
import { ENGINE_NAMES, type Engine, type FileImage, type ImageHandle } from "../engine/engine.js";
import { AdtopicError } from "../errors.js";
import { Screener } from "../screen/screener.js";
import { decode, readHeader } from "../storage/container.js";
import { readModelFile } from "../storage/read.js";
import { Taxonomy } from "../taxonomy/taxonomy.js";
import { ANALYZERS, type Analyzer } from "../text/analyzer.js";
import { checkContents, type ModelContents } from "./contents.js";
import { migrate } from "./migrate.js";
import { MODEL_SCHEMA } from "./schema.js";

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

interface Resource {
  close(): unknown;
}

/** An open model file, with the scratch space that one thread needs to use it. */
export class LoadedModel {
  readonly taxonomy: Taxonomy;
  readonly analyzer: Analyzer;
  readonly header: ReturnType<typeof readHeader>;
  private isOpen = true;
  private openClassifier?: Classifier;
  private openScreener?: Screener;
  private readonly resources = new Set<Resource>();

  private constructor(
    readonly engine: Engine,
    private readonly image: FileImage,
    private readonly openContents: ModelContents,
    /** Absent if the model came from another thread, through `join`. */
    readonly path?: string,
  ) {
    this.header = readHeader(image.buffer);
    this.taxonomy = new Taxonomy(openContents.taxonomy);
    this.analyzer = ANALYZERS[openContents.classifier.vocabulary.analyzer];
  }

  static open(path: string = STARTER_MODEL, options: OpenOptions = {}): LoadedModel {
    oneOf("engine", options.engine, ENGINE_NAMES);
    const engine = chooseEngine(options);
    const { image, contents } = readModelFile(
      requiredText("the model's path", path),
      engine,
      options.inPlace === true,
      (buffer) => {
        const contents = readContents(buffer);
        checkContents(contents);
        return contents;
      },
    );
    return new LoadedModel(engine, image, contents, path);
  }

  static join(shared: SharedModel): LoadedModel {
    const engine = chooseEngine(shared.engine);
    let image: FileImage;
    try {
      image = engine.join(shared.handle);
    } catch (cause) {
      throw new AdtopicError("MODEL_CLOSED", "the shared model is closed", { cause });
    }
    return new LoadedModel(engine, image, readContents(image.buffer));
  }

  /** Views of the file. Do not keep them: a native mapping reads as zeros once its last thread has closed it. */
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

  get screener(): Screener {
    const { classifier } = this;
    this.openScreener ??= new Screener(classifier);
    return this.openScreener;
  }

  get secondOpinion(): SecondOpinion {
    const { secondOpinion } = this.contents;
    if (secondOpinion) return secondOpinion;
    throw new AdtopicError("BAD_INPUT", "the model has no second opinion; build it again with --thorough");
  }

  get size(): number {
    return this.image.buffer.byteLength;
  }

  share(): SharedModel {
    this.checkOpen();
    return { engine: optionsOf(this.engine), handle: this.image.handle };
  }

  /** Closes a resource along with the model. */
  own<T extends Resource>(resource: T): T {
    this.resources.add(resource);
    return resource;
  }

  /** Closes an owned resource now, ahead of the model. */
  async release(resource: Resource): Promise<void> {
    if (this.resources.delete(resource)) await resource.close();
  }

  checkOpen(): void {
    if (!this.isOpen) throw new AdtopicError("MODEL_CLOSED", "the model is closed");
  }

  close(): void {
    this.isOpen = false;
    for (const resource of this.resources) resource.close();
    this.resources.clear();
    this.image.close();
  }
}

function readContents(buffer: ArrayBufferLike): ModelContents {
  return MODEL_SCHEMA.read(migrate(decode(buffer), readHeader(buffer).version), "manifest");
}
