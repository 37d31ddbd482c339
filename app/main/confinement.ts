import { type Session, shell, type WebContents } from 'electron';
import { PAGE_ORIGIN, PAGE_URL } from './page-scheme.ts';

/** For the copy buttons. Electron grants whatever it is not told to refuse. */
const isGranted = (permission: string): boolean => permission === 'clipboard-sanitized-write';

export function confineSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, permission, answer) => answer(isGranted(permission)));
  session.setPermissionCheckHandler((_contents, permission) => isGranted(permission));
}

/** Keeps them on the app's page. A link to the web goes to the user's browser. */
export function confineContents(contents: WebContents): void {
  contents.on('will-navigate', (event) => {
    if (event.url !== PAGE_URL) event.preventDefault();
  });
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    const link = URL.parse(url);
    // Models write these links. A user name can pass for the host, and other schemes start programs.
    if (link && /^https?:$/.test(link.protocol) && link.username + link.password === '') {
      void shell.openExternal(link.href);
    }
    return { action: 'deny' };
  });
}

/** Hears the app's own page, and no frame within it or page in its place. */
export function onPageMessage(
  contents: WebContents,
  channel: string,
  listener: (message: unknown) => void,
): void {
  contents.ipc.on(channel, ({ senderFrame }, message: unknown) => {
    if (senderFrame === contents.mainFrame && senderFrame.origin === PAGE_ORIGIN) listener(message);
  });
}
