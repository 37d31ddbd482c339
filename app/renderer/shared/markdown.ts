import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: false, breaks: true });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

markdown.validateLink = (url) => /^https?:\/\//i.test(url);

// The title is the real destination, whatever the link's words or its own title claim.
rules.link_open = (tokens, index) => {
  const url = escapeHtml(String(tokens[index]?.attrGet('href')));
  if (url === '') return '<a>';
  return `<a href="${url}" title="${url}" target="_blank" rel="noopener noreferrer">`;
};

// Fetching an image would tell its host whatever a model had put in the address.
rules.image = (tokens, index) => {
  const image = tokens[index];
  return escapeHtml(`![${image?.content ?? ''}](${String(image?.attrGet('src'))})`);
};

// What scrolls sideways must be within the keyboard's reach.
rules.table_open = () => '<table tabindex="0">';

// Alignment comes as a style attribute, which the content security policy forbids.
rules.th_open = rules.td_open = (tokens, index) => {
  const cell = tokens[index];
  const side = /center|right/.exec(String(cell?.attrGet('style')))?.[0];
  return `<${cell?.tag ?? 'td'}${side ? ` data-align="${side}"` : ''}>`;
};

/** HTML that is safe to insert, from text that nobody vouches for. */
export function renderMarkdown(text: string): string {
  return markdown.render(text);
}
