import { randomUUID } from 'node:crypto';
import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import { estimateTokens, pieces } from '../../app/simulator/demo-model/messages-api.ts';
import { demand } from './model-script.ts';
import type { Dialect } from './model-script.ts';

/** As strict as the strictest of the compatible servers: OpenAI on pairing, Ollama on JSON, DeepSeek on thinking. */
export function openAiDialect(): Dialect<ChatCompletionCreateParams> {
  const thinkingByCall = new Map<string, string>();
  return {
    read({ model, messages }) {
      demand(model, 'you must provide a model parameter');
      const unanswered = new Set<string>();
      const unpaired = "An assistant message with 'tool_calls' must be followed by a tool message for each";
      for (const message of messages) {
        if (message.role === 'tool') {
          demand(unanswered.delete(message.tool_call_id), "A 'tool' message must answer a preceding call");
          continue;
        }
        demand(unanswered.size === 0, unpaired);
        if (message.role !== 'assistant') continue;
        demand(message.tool_calls?.length !== 0, "Invalid 'tool_calls': empty array");
        demand(message.tool_calls ?? message.content, "Invalid value for 'content': expected a string");
        for (const call of message.tool_calls ?? []) {
          if (call.type === 'function') JSON.parse(call.function.arguments);
          const thinking = thinkingByCall.get(call.id);
          demand(
            !thinking || ('reasoning_content' in message && message.reasoning_content === thinking),
            'The thinking of this turn must be passed back to the API',
          );
          unanswered.add(call.id);
        }
      }
      demand(unanswered.size === 0, unpaired);
      const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
      return {
        system: String(messages.find(({ role }) => role === 'system')?.content ?? ''),
        userText: String(turn[0]?.content),
        results: turn.filter(({ role }) => role === 'tool').map(({ content }) => String(content)),
      };
    },
    render(body, { text = '', calls = [], thinking, stop }) {
      const toolCalls = calls.map(({ name, input }) => ({
        id: `call_${randomUUID()}`,
        type: 'function',
        // A string stands for itself, so that a script can send bad JSON.
        function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
      }));
      if (thinking) for (const { id } of toolCalls) thinkingByCall.set(id, thinking);
      const finish_reason = stop ?? (calls.length > 0 ? 'tool_calls' : 'stop');
      const usage = { prompt_tokens: estimateTokens(body), completion_tokens: estimateTokens([text, calls]) };
      const deltas = [
        { role: 'assistant', content: null },
        ...pieces(thinking ?? '').map((piece) => ({ reasoning_content: piece })),
        ...pieces(text).map((content) => ({ content })),
        ...toolCalls.flatMap((call, index) => [
          { tool_calls: [{ ...call, index, function: { ...call.function, arguments: '' } }] },
          ...pieces(call.function.arguments).map((json) => ({
            tool_calls: [{ index, function: { arguments: json } }],
          })),
        ]),
      ];
      const chunks = [
        ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
        { choices: [{ index: 0, delta: {}, finish_reason }] },
        ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
      ];
      const message = {
        role: 'assistant',
        content: text || null,
        reasoning_content: thinking,
        tool_calls: toolCalls,
      };
      return {
        document: { choices: [{ index: 0, message, finish_reason }], usage },
        events: [
          ': processing',
          ...chunks.map((chunk) => `data: ${JSON.stringify(chunk)}`),
          'data: [DONE]',
        ].map((line) => `${line}\n\n`),
      };
    },
  };
}
