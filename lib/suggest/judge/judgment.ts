export const JUDGMENT_KINDS = ["suggestion", "sense", "match", "content"] as const;
export type JudgmentKind = (typeof JUDGMENT_KINDS)[number];

/** What a judge is asked. The subject is a keyword, or for `content` a category. */
export interface Question {
  readonly kind: JudgmentKind;
  readonly subject: string;
  /** A phrase, or for `sense` and `match` a category. */
  readonly item: string;
}

export interface Judgment extends Question {
  /** From 0 to 3. */
  readonly grade: number;
  /** For a sense: a name that the concepts of one meaning share. */
  readonly meaning: string;
}
