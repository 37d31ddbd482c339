import type { Configuration } from 'electron-builder';
import { APP_ID } from '../../app/main/app-id.ts';
import { SERVICE_TYPE } from '../../firmware/protocol/constants.ts';
import manifest from '../../package.json' with { type: 'json' };

export const LINUX_EXECUTABLE = 'mimifleet-desktop';

// Each system builds its own installer, as npm installs only that system's keyring module.
const { platform, arch } = process;
const SERIALPORT_PREBUILD = platform === 'darwin' ? 'darwin-x64+arm64' : `${platform}-${arch}`;
/** Not on Windows, where a program with windows cannot read from a console. */
const COMMAND = [{ from: 'resources/desktop/mimifleet', to: 'bin/mimifleet' }];

export const INSTALLER_CONFIG = {
  appId: APP_ID,
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  icon: 'resources/icon.svg',
  publish: null,
  files: [
    ...manifest.files.filter((path) => path !== 'bin'),
    '!node_modules/**/*.{map,ts,cts,mts}',
    '!node_modules/**/node-addon-api',
    '!node_modules/{better-sqlite3,@serialport/bindings-cpp}/{deps,src}',
    `!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)`,
    `!node_modules/@serialport/bindings-cpp/prebuilds/!(${SERIALPORT_PREBUILD})`,
    '!node_modules/**/*musl*',
    // For the Bare runtime, which tar-stream also runs on.
    '!node_modules/bare-*/prebuilds',
  ],
  // All the JavaScript stays in the archive, which macOS and Windows verify.
  asar: { smartUnpack: false },
  asarUnpack: ['**/*.node'],
  // The native modules use Node-API, so their prebuilds load in Electron as they are.
  npmRebuild: false,
  electronLanguages: ['en', 'en-US', 'zh_CN', 'zh-CN'],
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableCookieEncryption: true,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
  },
  linux: { target: 'dir', executableName: LINUX_EXECUTABLE, extraResources: COMMAND },
  mac: {
    target: 'dmg',
    category: 'public.app-category.developer-tools',
    // Ad hoc. Apple silicon runs nothing unsigned.
    identity: '-',
    extraResources: COMMAND,
    extendInfo: {
      NSLocalNetworkUsageDescription: 'Mimi Fleet finds your boards on the local network, and talks to them.',
      NSBonjourServices: [SERVICE_TYPE],
    },
  },
  win: { target: 'nsis' },
} satisfies Configuration;
