const RETIREMENT =
  'claude-opus-4-5, which Anthropic retires on 2027-01-22. From then on, every reply is an error.';
const PORTAL =
  'an open Wi-Fi network named MimiClaw-XXXX and a web page on port 80, which give its Wi-Fi password and ' +
  'all its keys to anyone in range or on your network. Managed firmware has neither; after moving to it, ' +
  'replace the keys.';

/** Stands in an advice for a path or a figure. */
export const GAP = '{}';

export function fillIn(advice: string, ...values: (string | number)[]): string {
  return advice.replaceAll(GAP, () => String(values.shift()));
}

/** What the engine tells a user to do. The window finds these in any message, and shows them in its own language. */
export const ADVICE = {
  backup: {
    'wrong-passphrase': 'The passphrase is wrong: it does not open this backup.',
    'not-a-backup': 'That file is not a Mimi Fleet backup.',
    'cut-short': 'The backup is cut short, or its end was altered. Copy the file again, or use another.',
    altered: 'The backup was altered or damaged. Copy the file again, or use another.',
    newer: 'The backup was made by a newer Mimi Fleet. Update the app to restore it.',
  },
  remedy: {
    'no-wifi': 'Set wifi.ssid and wifi.password.',
    'wrong-password':
      'The network refused the password. Check wifi.password, in which case and spaces count.',
    'not-found':
      'The board does not see this network. Check wifi.ssid, and that the network has a 2.4 GHz band in range.',
    'no-answer':
      'The network gave the board no address. Check the router for a MAC filter or a full DHCP pool.',
    'no-dns':
      "Check the server's name in the base URL. If it is right, the network has no way to the internet, or its DNS blocks the name.",
    'no-clock': 'Scheduled jobs wait for the time. Let UDP port 123 through the firewall.',
    'dead-proxy':
      'Check proxy.host, proxy.port and proxy.type, and that the proxy accepts connections from your network. Clear proxy.host to go without.',
    unreachable:
      'Check the address and port in the base URL, and that the server listens on your network and not only on localhost. Where the service is blocked, set a proxy.',
    'bad-certificate':
      'The server needs a certificate for its name from a public authority. A Wi-Fi login page or a filter that opens HTTPS also causes this. For a server on your own network, use http://.',
    'no-key': 'Set llm.apiKey.',
    'key-refused':
      'The provider does not know this key. Set llm.apiKey again, and check that it belongs to the provider in llm.baseUrl.',
    forbidden:
      "The provider knows the key, but refuses the request. Check the key's permissions, and that the provider serves your country.",
    'no-credit': "Add credit to the provider's account, or raise its spending limit.",
    'rate-limited':
      'The key is over its rate or monthly limit. Wait, raise the limit, or share the key among fewer boards.',
    'server-error': 'The service has a fault of its own. Try again in a while.',
    'wrong-address': 'Something answers there, but not this API. Check the base URL and llm.provider.',
    'unknown-model': 'Set llm.model to one that the server offers.',
    'token-refused': "Copy the bot's token, or the app's id and secret, again from the service.",
    'token-in-use': 'Another board or program uses this bot. Give each a bot of its own, from @BotFather.',
    webhook: "The bot's messages go to a webhook. Delete that, or give this board a bot of its own.",
    unmounted: 'Back the board up over USB, and flash it again.',
    full: 'Remove files or old conversations from the board.',
  },
  obstacle: {
    'no-wifi': 'The board is on no Wi-Fi network, so it works only with its cable in.',
    'client-isolation':
      'The board is on this network, but does not answer this computer: the access point keeps its clients apart. Turn off client isolation (also called AP isolation), or leave the guest network.',
    'other-network':
      "The board is on another network than this computer, with no way between them. Join the board's network, and leave any VPN.",
    'no-multicast':
      'The board answers at its address, but its announcements do not arrive: the network or a firewall blocks multicast. Reserve the address in the router so that it stays the same, or let UDP port 5353 through.',
  },
  storage: {
    full: 'The disk that holds {} is full, so nothing new can be stored. Free at least 10 MB on it; what is already stored is safe.',
    damaged: '{} is damaged ({}). Nothing has been deleted.',
    unusable:
      '{} cannot be used ({}). Check that its disk is connected and not read-only, and that you may write to the folder and its files, or choose another folder with --data.',
    newer: 'Update the app to open it; nothing was changed.',
    held: 'It waits for you to confirm it, as the database has lost changes that may have withdrawn it.',
  },
  board: {
    'certificate-changed':
      'It does not have the certificate that it was paired with. Either its flash was erased, or another device is posing as it. Pair it again only if you know why.',
    'pairing-revoked': "It no longer accepts this computer's pairing. Pair it again.",
    'no-answer': 'It takes connections, but its firmware does not respond.',
    'safe-mode': 'It crashed three times in a row{}, and runs without its agent.',
    'on-trial': 'It runs an image on trial, and goes back unless that is confirmed.',
    'link-cut': 'Its link was cut a moment ago.',
    'log-flood': 'It logs more than {} lines a second, so some are dropped.',
    'heap-flood': 'It sends more than {} heap samples a second, so some are dropped.',
    'sync-paused':
      'The history of its files has grown by {} GB, so they no longer sync by themselves. Nothing stored is lost. "Sync now" or "mimifleet sync" lets them go on.',
    'sync-held':
      'Its files change by more than {} MB an hour, so their sync is held back. Nothing stored is lost, and "Sync now" or "mimifleet sync" still fetches them.',
  },
  update: {
    'back-on': 'It is back on {}.',
    crashed: 'The new image crashed ({}).',
    'crashed-later': 'The new image crashed after it was confirmed ({}).',
    unmounted: 'The new image could not mount the file system.',
    power: 'The board lost power during the trial, on a second try too.',
    'app-away': 'The app was away during the trial, on a second try too; the image may be sound.',
    'out-of-reach': 'The new image did not stay in reach.',
    'never-back': 'The new image never reconnected.',
  },
  stock: {
    portalOfSome: `Stock builds since March 2026 keep ${PORTAL}`,
    portal: `If built since March 2026, this board keeps ${PORTAL}`,
    modelUnseen: `Unless you chose another model, stock uses ${RETIREMENT} Connect the board by USB to check.`,
    model: `This board uses ${RETIREMENT} Set llm.model to a current model.`,
  },
};
