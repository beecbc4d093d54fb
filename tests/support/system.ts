// What lets one suite run on Linux, macOS and Windows.
import { mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { describe, test } from 'vitest'
import which from 'which'
import { spell } from '../../platform/path.js'
import { POSIX_SHELL } from '../../platform/processes.js'
import { IS_WINDOWS, SYSTEM_VARIABLES } from '../../platform/system.js'

/** For what Windows does not have: signals, modes, and scripts that run as programs. */
export const onPosix = test.skipIf(IS_WINDOWS)
export const describePosix = describe.skipIf(IS_WINDOWS)

/** On Windows it comes with git. */
export const SH = POSIX_SHELL

/** Without the link that leads to it on macOS, or the short name that it has on Windows. */
export const temporaryFolder = (prefix = 'advisor-') => spell(realpathSync.native(mkdtempSync(join(tmpdir(), prefix))))

const programFolders = IS_WINDOWS
  ? [dirname(which.sync('git', { nothrow: true }) ?? process.execPath), `${process.env.SystemRoot}\\System32`]
  : ['/usr/bin', '/bin']

/** The environment of a user with this home, who has Node, git and the system's own programs, but no agent. */
export const userVariables = (home) => ({
  PATH: [dirname(process.execPath), ...programFolders].join(delimiter),
  HOME: home,
  ...(IS_WINDOWS && {
    ...Object.fromEntries(
      Object.entries(process.env).flatMap(([name, value]) =>
        SYSTEM_VARIABLES.test(name) ? [[name.toUpperCase(), value]] : [],
      ),
    ),
    USERPROFILE: home,
    APPDATA: join(home, 'AppData/Roaming'),
    LOCALAPPDATA: join(home, 'AppData/Local'),
  }),
})
