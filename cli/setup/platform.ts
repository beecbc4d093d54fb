/** Why the hooks cannot work on this system, if they cannot. They need `/bin/sh` and a Unix socket. */
export const unsupportedPlatform = () =>
  process.platform === 'win32'
    ? {
        message: 'Advisor does not run on native Windows, even under Git Bash.',
        remedy: 'Install it and your agent inside WSL (`wsl --install`).',
      }
    : undefined
