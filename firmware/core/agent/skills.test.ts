import { expect, test } from 'vitest';
import { parseSkill } from './skills.ts';

test.each([
  ['a blank second line', '# Tea\n\nBrew a\ngood pot.\n\nMore'],
  ['no blank line', '# Tea\nBrew a good pot.\n## Steps'],
  ['a byte-order mark and CRLF', '\ufeff# Tea\r\n\r\nBrew a\r\ngood pot.\r\n\r\n## Steps'],
  ['front matter', '---\nname: Tea\ndescription: >\n  Brew a\n  good pot.\nlicense: MIT\n---\n# Other'],
])('a skill with %s has its title and description', (_, text) => {
  expect(parseSkill('skills/tea.md', text)).toMatchObject({ title: 'Tea', description: 'Brew a good pot.' });
});

test('an empty skill is named for its file', () => {
  expect(parseSkill('skills/tea.md', '')).toEqual({ path: 'skills/tea.md', title: 'tea', description: '' });
});
