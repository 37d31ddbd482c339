import { expect, test } from 'vitest';
import { answerDemo } from './demo-script.ts';

const ask = (userText: string, results: string[] = []) => answerDemo({ system: '', userText, results });
const memory = (fact: string) => ({ path: 'memory/MEMORY.md', content: `- ${fact}\n`, append: true });

test.each([
  ['set pin 4 high', [{ pin: 4, state: 1 }]],
  ['Turn on pin 4', [{ pin: 4, state: 1 }]],
  ['please turn GPIO 12 off', [{ pin: 12, state: 0 }]],
  ['set pin 5 to low', [{ pin: 5, state: 0 }]],
  ['Read pin 4', [{ pin: 4 }]],
  ['Remember that I like tea and cake.', [memory('I like tea and cake')]],
  [
    'remember that pin 4 is the lamp, and then turn on pin 4',
    [memory('pin 4 is the lamp'), { pin: 4, state: 1 }],
  ],
  ['Set pin 4 high and remember that I live in Oslo', [memory('I live in Oslo'), { pin: 4, state: 1 }]],
  ['What do you remember about me?', [{ path: 'memory/MEMORY.md' }]],
  ['What time is it?', [{}]],
])('"%s" calls the tools that it names', (text, inputs) => {
  expect(ask(text).calls?.map(({ input }) => input)).toEqual(inputs);
});

test('anything else gets the list of what it can do, labelled as scripted', () => {
  expect(ask('Write me a poem')).toEqual({ text: expect.stringMatching(/Turn on pin 4[^]*Scripted/) });
});

test("a tool's refusal is passed on, not called a success", () => {
  expect(ask('set pin 19 high', ['Error: pin 19 is reserved']).text).toMatch(/^That did not work.*reserved/);
});
