// A policy, compiled for one model into tables that judge an ad in a few look-ups.
import { range } from "../arrays.js";
import type { Flags } from "../classify/flags/flags.js";
import type { Settings } from "../classify/options.js";
import { AdtopicError } from "../errors.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { AdvertiserLists } from "./advertiser-lists.js";
import type { Policy, Strictness } from "./policy.js";
import { type Target, Targets } from "./targets.js";

/** A flag's probabilities from which an ad is blocked, and sent for review. bench/fit/flags.ts shows what each stops. */
export const THRESHOLDS: Record<Strictness, { readonly block: number; readonly review: number }> = {
  off: { block: Number.POSITIVE_INFINITY, review: Number.POSITIVE_INFINITY },
  lenient: { block: 0.7, review: 0.15 },
  normal: { block: 0.3, review: 0.06 },
  strict: { block: 0.06, review: 0.005 },
};

export const logit = (probability: number): number => Math.log(probability / Math.max(0, 1 - probability));

/** For categories: the calibrated confidence from which an ad is blocked, and the share of its probability for a review. */
export const CLASS_THRESHOLDS = { block: 0.4, review: 0.05 };

/** In `Rules.classes`. */
export const WIDER = 1;
export const INSIDE = 2;

export interface Entry extends Target {
  /** As the policy wrote it. */
  readonly label: string;
}

export interface Rules {
  readonly entries: readonly Entry[];
  /** For each node, `INSIDE`, `WIDER` or 0. Absent if no category is blocked. */
  readonly classes?: Uint8Array;
  /** For each flag, its thresholds. */
  readonly flags: readonly (typeof THRESHOLDS)[Strictness][];
  readonly advertisers?: AdvertiserLists;
  /** How to ask the classifier. If no category is blocked, most ads need no search. */
  readonly settings: Settings;
}

/** Publishers have few policies, and send one with every request. */
const MAX_CACHED = 256;

export class RuleCompiler {
  private readonly cache = new Map<string, Rules>();
  private latest?: { readonly policy: Policy; readonly rules: Rules };
  private readonly targets: Targets;
  private readonly flags: readonly string[];
  /** The most that an ad's topics can add to a flag's log-odds. */
  private readonly topicWeight: number;

  constructor(
    private readonly taxonomy: Taxonomy,
    flags: Flags | undefined,
    private readonly defaults: Settings,
  ) {
    this.flags = flags?.names ?? [];
    this.topicWeight = flags?.topicShares.columns.length ? flags.topicWeight : 0;
    this.targets = new Targets(taxonomy, this.flags);
  }

  /** Takes what `checkPolicy` gave. */
  rulesOf(policy: Policy): Rules {
    if (this.latest?.policy === policy) return this.latest.rules;
    const key = JSON.stringify(policy);
    let rules = this.cache.get(key);
    if (!rules) {
      rules = this.compile(policy);
      if (this.cache.size === MAX_CACHED) this.cache.clear();
      this.cache.set(key, rules);
    }
    this.latest = { policy, rules };
    return rules;
  }

  private compile(policy: Policy): Rules {
    const { bcat, cattax, strictness = {} } = policy;
    const advertisers = AdvertiserLists.of(policy);
    if (!policy.block && !bcat && this.flags.length === 0 && !policy.badv && !policy.bapp)
      throw new AdtopicError("INVALID_OPTION", "the model has no flags; name the categories to block");
    const levels = new Map(
      Object.entries(strictness).map(([name, level]) => [this.requireFlag(name), level]),
    );
    const block = policy.block ?? (bcat ? [] : this.flags);
    const entries = [
      ...[...new Set(block)].map((label) => ({ label, ...this.targets.of(label, cattax) })),
      ...[...new Set(bcat)].map((label) => ({ label, ...this.targets.of(label, cattax ?? 1) })),
    ];
    const blocked = new Set(entries.flatMap(({ flags }) => flags));
    for (const label of [...levels.keys()].flatMap((flag) => (blocked.has(flag) ? [] : this.flags[flag])))
      entries.push({ label, ...this.targets.of(label, cattax) });

    const classes = new Uint8Array(this.taxonomy.size);
    for (const { wider } of entries) for (const node of wider) classes[node] = WIDER;
    for (const { inside } of entries) for (const node of inside) classes[node] = INSIDE;
    const hasClasses = entries.some(({ inside }) => inside.size > 0);
    const flags = this.flags.map(
      (_, flag) => THRESHOLDS[levels.get(flag) ?? (blocked.has(flag) ? "normal" : "off")],
    );
    const settings = {
      ...this.defaults,
      posteriors: true,
      flags: range(flags.length).filter((flag) => flags[flag] !== THRESHOLDS.off),
      flagFloors: hasClasses ? undefined : flags.map(({ review }) => logit(review) - this.topicWeight),
    };
    return { entries, classes: hasClasses ? classes : undefined, flags, advertisers, settings };
  }

  private requireFlag(name: string): number {
    const flag = this.targets.flagNamed(name);
    if (flag >= 0) return flag;
    const flags = this.flags.length > 0 ? `the flags are ${this.flags.join(", ")}` : "the model has none";
    throw new AdtopicError(
      "INVALID_OPTION",
      `strictness names ${JSON.stringify(name.slice(0, 80))}, which is no flag; ${flags}`,
    );
  }
}
