/**
 * xterm.js styles itself through <style> elements, which the page's content policy forbids. Given this
 * document, it gets stand-ins whose text goes into constructed style sheets, which the policy allows.
 */
export function documentWithAdoptedStyles(): { document: Document; dispose: () => void } {
  const sheets: CSSStyleSheet[] = [];
  const createElement = (name: string): HTMLElement => {
    if (name !== 'style') return document.createElement(name);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(document.createElement('template'), 'textContent', {
      set: (rules: string) => sheet.replaceSync(rules),
    });
  };
  return {
    document: new Proxy(document, {
      get(real, name): unknown {
        const value: unknown = name === 'createElement' ? createElement : Reflect.get(real, name);
        return typeof value === 'function' ? value.bind(real) : value;
      },
    }),
    dispose() {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
    },
  };
}
