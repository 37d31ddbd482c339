/** What macOS and Windows know the installed app by. Their permissions and upgrades follow it, so it stays. */
export const APP_ID = 'local.mimifleet';
