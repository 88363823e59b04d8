import which from 'which';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The browser that LUMANARI_CHROMIUM names, or else the first on the PATH. */
export function findChromium(): string | undefined {
  const found = COMMANDS.map(command => which.sync(command, {nothrow: true}));
  return process.env.LUMANARI_CHROMIUM || (found.find(Boolean) ?? undefined);
}
