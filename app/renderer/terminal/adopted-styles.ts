/**
 * xterm.js styles itself through <style> elements, which the page's content policy forbids, and one of them
 * ignores its `documentOverride`. So while `open` runs, it gets stand-ins whose text goes into constructed
 * style sheets, which the policy allows. Gives the function that removes those.
 */
export function withAdoptedStyles(open: () => void): () => void {
  const sheets: CSSStyleSheet[] = [];
  const create = document.createElement.bind(document);
  const createElement = (name: string): HTMLElement => {
    if (name !== 'style') return create(name);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create('template'), 'textContent', {
      set: (rules: string) => sheet.replaceSync(rules),
    });
  };
  Object.assign(document, { createElement });
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  };
}
