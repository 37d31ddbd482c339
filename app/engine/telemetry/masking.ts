import { SECRET_MASK } from '../../../firmware/protocol/settings.ts';

/** Each pattern's first group stays, and the rest of its match is masked. */
const SECRETS = [
  // Keys that tell their issuer: Anthropic and OpenAI, Tavily, Groq, xAI, Hugging Face, GitHub, Brave, Google.
  /\b()(?:(?:sk|tvly|xai)-|(?:gsk|hf|gh[pos])_|BSA|AIza)[\w-]{16,}/g,
  // Telegram's, alone or in an address.
  /(?<!\d)()\d{6,12}(?::|%3A)[\w-]{30,}/g,
  /\b()eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(\b(?:bearer|authorization["']?[:=] *["']?basic) +)[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s/:@]{0,128}:)[^\s/]{1,256}(?=@)/g,
  /([?&](?:key|ticket|access_key)=)[^\s&"']+/gi,
  // A Wi-Fi password may hold spaces, so one that is not in quotes takes the rest of the line.
  /((?:password|passphrase|passwd|\bpass|_pass|\bpsk)["']? *[:=] *)(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\S.*)/gi,
  /((?:secret|token|api[_ -]?key|credential)["']? *[:=] *)(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s&,;]+)/gi,
  // The console's own commands, should a board echo one.
  /(\b(?:set_(?:wifi|api_key|tg_token|search_key|tavily_key|feishu_creds)|wifi_set) +)\S.*/g,
];

/** SQLite's text functions stop at a NUL, which would hide the rest of a line from every search. */
export function storable(text: string): string {
  return text.replaceAll('\0', '\ufffd').toWellFormed();
}

/** Text from a board, as it may be stored and shown. */
export function masked(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${SECRET_MASK}`), storable(text));
}
