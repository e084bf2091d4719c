// Gives each ad its verdict, and the reasons for it.
import type { Classifier } from "../classify/classifier.js";
import { wordsOfClass, wordsOfFlag } from "../classify/explain.js";
import type { Settings } from "../classify/options.js";
import { confidenceOf } from "../classify/posteriors.js";
import { type Predictions, REASONS } from "../classify/predictions.js";
import { toFourPlaces } from "../rounding.js";
import { Queries } from "../sparse/queries.js";
import { type TextBatch, textAt } from "../text/text-batch.js";
import { type Evidence, EvidenceBuilder, READ } from "./evidence.js";
import type { Policy } from "./policy.js";
import { CLASS_THRESHOLDS, RuleCompiler, type Rules } from "./rules.js";
import { ALLOW, BLOCK, classVerdict, flagVerdict, verdictOf } from "./verdicts.js";

export interface ScreenReason {
  /** An entry of `block` or `bcat` as it was written, a flag, `badv`, `bapp`, or why the ad cannot be read. */
  readonly topic: string;
  readonly confidence: number;
  /** The ad's own words that raised it, weightiest first. */
  readonly words: string[];
}

/** The verdicts of a batch. */
export interface Screenings {
  /** Indexes into `VERDICTS`. */
  readonly verdicts: Uint8Array;
  /** Those of each ad that is not allowed, surest first. */
  readonly reasons: ReadonlyMap<number, ScreenReason[]>;
}

/** A batch as it was given, as the model saw it, and how the model was asked. */
export interface Screened {
  readonly texts: TextBatch;
  readonly visible: TextBatch;
  readonly settings: Settings;
}

const MAX_REASONS = 16;

export class Screener {
  private readonly compiler: RuleCompiler;
  private readonly queries = new Queries();

  constructor(private readonly classifier: Classifier) {
    this.compiler = new RuleCompiler(classifier.taxonomy, classifier.data.flags?.names ?? []);
  }

  /** Throws for a policy that the model cannot enforce. */
  rulesOf(policy: Policy): Rules {
    return this.compiler.rulesOf(policy);
  }

  screen(batch: Screened, predictions: Predictions, policy: Policy): Screenings {
    const { taxonomy, data } = this.classifier;
    const rules = this.rulesOf(policy);
    const evidence = new EvidenceBuilder(taxonomy.size, data.flags).add(predictions).finish();
    const verdicts = new Uint8Array(predictions.count);
    const reasons = new Map<number, ScreenReason[]>();
    for (let ad = 0; ad < verdicts.length; ad++) {
      const listing = rules.advertisers?.find(textAt(batch.texts, ad));
      if (listing?.list === "allow") continue;
      verdicts[ad] = listing ? BLOCK : verdictOf(evidence, ad, rules);
      if (verdicts[ad] === ALLOW) continue;
      const listed = listing ? [{ topic: listing.list, confidence: 1, words: [listing.entry] }] : [];
      const fault = evidence.faults[ad];
      const unread = fault === READ ? [] : [{ topic: REASONS[fault], confidence: 1, words: [] }];
      reasons.set(ad, [...listed, ...this.reasonsOf(batch, evidence, ad, rules), ...unread]);
    }
    return { verdicts, reasons };
  }

  private reasonsOf(
    { visible, settings }: Screened,
    evidence: Evidence,
    ad: number,
    rules: Rules,
  ): ScreenReason[] {
    const { classifier, queries } = this;
    const raised = entriesOf(evidence.flags, ad).filter(
      ([flag, own]) => flagVerdict(rules, flag, own) !== ALLOW,
    );
    const counts = rules.classes !== undefined && classVerdict(evidence, ad, rules.classes) !== ALLOW;
    const classes = counts ? entriesOf(evidence.classes, ad) : [];
    const found: { topic: string; confidence: number; share: number; words: () => string[] }[] = [];
    for (const { label: topic, flags, inside, wider } of rules.entries) {
      const own = classes.filter(([node]) => inside.has(node) || wider.has(node));
      let best: (typeof found)[number] | undefined;
      if (own.length > 0) {
        const sum = (some: typeof own): number => some.reduce((total, [, share]) => total + share, 0);
        const confidence = confidenceOf(evidence.platt, ad, sum(own.filter(([node]) => inside.has(node))));
        const words = (): string[] => wordsOfClass(classifier, visible, ad, own[0][0], settings, queries);
        best = { topic, confidence, share: sum(own), words };
      }
      for (const [flag, confidence] of raised) {
        if (!flags.includes(flag) || confidence < (best?.confidence ?? 0)) continue;
        best = {
          topic,
          confidence,
          share: 1,
          words: () => wordsOfFlag(classifier, visible, ad, flag, settings, queries),
        };
      }
      if (best) found.push(best);
    }
    // Several categories may add up to a verdict that none has alone. The likeliest of them is then the reason.
    const minShare = Math.min(CLASS_THRESHOLDS.review, Math.max(...found.map(({ share }) => share)));
    return found
      .filter(({ share }) => share >= minShare)
      .sort((left, right) => right.confidence - left.confidence)
      .slice(0, MAX_REASONS)
      .map(({ topic, confidence, words }) => ({
        topic,
        confidence: toFourPlaces(confidence),
        words: words(),
      }));
  }
}

function entriesOf(
  { offsets, columns, values }: Evidence["flags"],
  ad: number,
): [column: number, value: number][] {
  const entries: [number, number][] = [];
  for (let at = offsets[ad]; at < offsets[ad + 1]; at++) entries.push([columns[at], values[at]]);
  return entries;
}
