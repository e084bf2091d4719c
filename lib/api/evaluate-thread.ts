// Runs in the threads of `ModelThreads`.
import type { Settings } from "../classify/classifier.js";
import { type Verdicts, verdictsOn } from "../evaluate/thresholds.js";
import type { TextBatch } from "../text/text-batch.js";
import { threadModel } from "./thread.js";

export function run({ texts, settings }: { texts: TextBatch; settings: Settings }): Verdicts {
  return verdictsOn(threadModel().classifier, texts, settings);
}
