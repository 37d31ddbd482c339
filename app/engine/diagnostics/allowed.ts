// What may go into diagnostics. Text from a board or a log passes only if all of it has the shape that is asked for.
const WITHHELD = '(withheld)';

const shaped =
  (shape: RegExp) =>
  (text: string | null): string | null =>
    text === null || shape.test(text) ? text : WITHHELD;

/** Of a release, such as `1.2.0-rc.1`, or as `git describe` gives it. */
export const version = shaped(
  /^(v?\d{1,4}(\.\d{1,4}){0,3}(-(alpha|beta|rc|dev|demo)\.?\d{0,3})?(-\d{1,5}-g[0-9a-f]{7,12})?|[0-9a-f]{7,8})(-dirty)?$/,
);
export const bundleHash = shaped(/^[0-9a-f]{32}$/);
export const imageHash = shaped(/^[0-9a-f]{64}$/);

export function time(at: number | null): string | null {
  return at === null ? null : new Date(at).toJSON();
}

/** The language's own, as a message may begin with anything. */
export function errorClass(text: string): string | null {
  return (
    /\b(Type|Range|Reference|Syntax|Internal|URI|Aggregate|Abort|Timeout|Sqlite|Fleet|Board)?Error\b/.exec(
      text,
    )?.[0] ?? null
  );
}
