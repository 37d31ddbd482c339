import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Answer, Prompt } from '../../app/simulator/demo-model/script.ts';

export interface ModelRequest extends Prompt {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  messages: { role: string; content?: unknown }[];
}

export interface ScriptedAnswer extends Answer {
  thinking?: string;
  /** In the provider's own words, such as `max_tokens` or `length`. */
  stop?: string;
  /** Answers with one JSON document, though a stream was asked for. */
  plain?: boolean;
  /** Writes the response itself, given the events that would have been sent. */
  send?: (response: ServerResponse, events: string[]) => Promise<void> | void;
}

export type Script = (request: ModelRequest) => ScriptedAnswer | Promise<ScriptedAnswer>;

/** One provider's API. `read` throws what the real service would answer with a 400. */
export interface Dialect<Body> {
  read(body: Body, headers: IncomingHttpHeaders): Prompt;
  render(body: Body, answer: ScriptedAnswer): { document: object; events: string[] };
}

export function demand(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new Error(complaint);
}
