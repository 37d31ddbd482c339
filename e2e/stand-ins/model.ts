import { onTestFinished } from 'vitest';
import type { Script } from './model-script.ts';
import { serveModel } from './model-server.ts';
import type { ModelOptions, ModelServer } from './model-server.ts';

const echo: Script = ({ userText }) => ({ text: `echo: ${userText}` });

/** A scripted model for one test. Its `url` is `llm.baseUrl` for either provider. */
export async function startModel(script = echo, options?: ModelOptions): Promise<ModelServer> {
  const model = await serveModel(script, options);
  onTestFinished(() => model.close());
  return model;
}
