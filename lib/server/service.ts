import type { Inventory, SharedInventory } from "../api/inventory.js";
import type { Model } from "../api/model.js";
import type { Result } from "../api/results.js";
import { AdtopicError } from "../errors.js";
import type { AdInput } from "../io/read/ad-objects.js";
import type { SuggestOptions } from "../suggest/suggestion.js";
import type { Answer } from "./answer.js";
import { type Query, readQuery } from "./fields.js";
import type { ClassifyRequest, MatchRequest } from "./requests.js";
import { SUGGEST } from "./schemas.js";

/** One thread's use of a model and its inventory. These are the answers that come in one go. */
export class Service {
  private constructor(
    readonly model: Model,
    readonly inventory?: Inventory,
  ) {}

  static async of(model: Model, ads?: SharedInventory): Promise<Service> {
    // The first call builds scratch space, which no request should wait for.
    model.classify("");
    return new Service(model, ads && (await model.indexAds(ads)));
  }

  classify(request: ClassifyRequest): Answer {
    return answerOf(this.model.classifyBatch(request.ads, request));
  }

  /** Classifies the ads of as many requests in one batch. */
  classifyEach(ads: readonly AdInput[]): Answer[] {
    return this.model.classifyBatch(ads).map((result) => {
      result.row = 1;
      return answerOf([result]);
    });
  }

  match(request: MatchRequest, inventory: Inventory | undefined = this.inventory): Answer {
    if (!inventory) {
      throw new AdtopicError(
        "BAD_INPUT",
        "there are no ads: send them as ads, or start the server with --ads",
      );
    }
    return { status: 200, body: JSON.stringify(inventory.match(request.page, request)) };
  }

  describe(): Answer {
    return { status: 200, body: JSON.stringify({ ...this.model.info(), ads: this.inventory?.size }) };
  }

  suggest(query: Query): Answer {
    const { keyword, ...options } = readQuery<SuggestOptions & { keyword: string }>(query, SUGGEST);
    return { status: 200, body: JSON.stringify(this.model.suggest(keyword, options)) };
  }
}

function answerOf(results: readonly Result[]): Answer {
  return { status: 200, body: JSON.stringify({ results }), ads: results.length };
}
