export interface ProviderPreset {
  name: string;
  provider: 'anthropic' | 'openai';
  baseUrl: string;
  /** It runs on one of the owner's computers, whose address stands in for `localhost`, and takes no key. */
  local: boolean;
}

export const PROVIDER_PRESETS: ProviderPreset[] = [
  { name: 'Anthropic', provider: 'anthropic', baseUrl: 'https://api.anthropic.com', local: false },
  { name: 'OpenAI', provider: 'openai', baseUrl: 'https://api.openai.com/v1', local: false },
  { name: 'OpenRouter', provider: 'openai', baseUrl: 'https://openrouter.ai/api/v1', local: false },
  { name: 'DeepSeek', provider: 'openai', baseUrl: 'https://api.deepseek.com', local: false },
  { name: 'Ollama', provider: 'openai', baseUrl: 'http://localhost:11434/v1', local: true },
  { name: 'LM Studio', provider: 'openai', baseUrl: 'http://localhost:1234/v1', local: true },
];
