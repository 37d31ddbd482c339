/** What a scripted model is told of a request, whichever API carried it. */
export interface Prompt {
  system: string;
  /** The message that began this turn. */
  userText: string;
  /** The results of the tools called in this turn so far. */
  results: string[];
}

export interface Call {
  name: string;
  input: unknown;
}

export interface Answer {
  text?: string;
  calls?: Call[];
}
