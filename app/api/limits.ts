/** The largest file that a client may hand over: twice a MimiClaw board's flash. */
export const MAX_UPLOAD_BYTES = 32 * 1024 * 1024;
