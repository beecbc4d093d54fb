import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { win32, windowsSpelling } from './path.js'
import { singleQuoted } from './shell-words.js'
import { IS_WINDOWS, userFolder } from './system.js'

// Windows would otherwise look for `git` in the current folder first, where a repository can put its own.
if (IS_WINDOWS) process.env.NoDefaultCurrentDirectoryInExePath = '1'

/** The path of a program that is part of Windows. */
export const systemProgram = (name: string): string => `${process.env.SystemRoot}\\System32\\${name}.exe`

/** Git for Windows has `bin/sh.exe`, and puts its `cmd`, `bin` or `mingw64/bin` on the PATH. */
export const gitShellOn = (path: string, exists: (file: string) => boolean = existsSync): string | undefined =>
  path
    .split(';')
    .filter((folder) => win32.isAbsolute(folder) && exists(win32.join(folder, 'git.exe')))
    .flatMap((folder) => ['..', '../..'].map((top) => win32.join(folder, top, 'bin/sh.exe')))
    .find((file) => exists(file))

/** The shell of the user's own commands. With git's on Windows, a team's settings hold one command for all systems. */
export const POSIX_SHELL = IS_WINDOWS ? gitShellOn(process.env.PATH ?? '') : '/bin/sh'

/** Runs a line in that shell, or else in `cmd`, so that `endTree` can end it. */
export const spawnShell = (line: string, cwd?: string) =>
  spawn(line, { shell: POSIX_SHELL ?? true, cwd, detached: !IS_WINDOWS, windowsHide: true })

/** Text as one word of such a line. `cmd` expands `%NAME%` even within quotes. */
export const shellWord = (text: string): string =>
  POSIX_SHELL ? singleQuoted(text) : `"${text.replaceAll('"', '""').replaceAll('%', '"^%"')}"`

/** A batch file is read in the console's code page, so a user's name, which may have any letters, stays out of it. */
export function batchPath(path: string, env = process.env): string {
  const [user, whole] = [`${windowsSpelling(userFolder(env) ?? '?')}/`, windowsSpelling(path)]
  const [start, rest] = whole.startsWith(user) ? ['%USERPROFILE%/', whole.slice(user.length)] : ['', whole]
  return (start + rest.replaceAll('%', '%%')).replaceAll('/', '\\')
}

const STARTED = 7
const START_TIMEOUT_MS = 30_000
const START_APART = `Start-Process $env:ADVISOR_NODE -ArgumentList $env:ADVISOR_SCRIPT -WindowStyle Hidden -ErrorAction Stop; if ($?) { exit ${STARTED} }`

/**
 * On Windows, Node hands a child every handle that it inherited itself. Under PowerShell one of those is the pipe that
 * the agent reads to its end, so the agent would wait as long as the child lives. `Start-Process` hands on none.
 * Tells whether the script was started so.
 */
export function startApart(script: string, env: NodeJS.ProcessEnv): boolean {
  if (!IS_WINDOWS) return false
  const newer = (process.env.PATH ?? '').split(';').map((folder) => win32.join(folder, 'pwsh.exe'))
  const powerShell =
    newer.find((file) => win32.isAbsolute(file) && existsSync(file)) ??
    systemProgram('WindowsPowerShell\\v1.0\\powershell')
  const { status } = spawnSync(powerShell, ['-NoProfile', '-NonInteractive', '-Command', START_APART], {
    cwd: '/',
    env: { ...env, ADVISOR_NODE: process.execPath, ADVISOR_SCRIPT: `"${script}"` },
    stdio: 'ignore',
    timeout: START_TIMEOUT_MS,
    windowsHide: true,
  })
  return status === STARTED
}

/** Kills what `spawnShell` started, with all that it started in turn. */
export function endTree(child: ChildProcess): void {
  if (!child.pid) return
  if (!IS_WINDOWS) return void process.kill(-child.pid, 'SIGKILL')
  spawnSync(systemProgram('taskkill'), ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true })
  child.kill()
}

/** Whether a process is running, or waits for a core or the disk, rather than being stopped or asleep. */
export function isWorking(pid: number): boolean {
  // Windows has no quick way to ask, so a silent process gets the benefit of the doubt.
  if (IS_WINDOWS) return true
  try {
    const state =
      process.platform === 'linux'
        ? readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/^.*\) /s, '')
        : execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
    return /^\s*[RDU]/.test(state)
  } catch {
    return false
  }
}

function browserCommand({ BROWSER, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME }: NodeJS.ProcessEnv): string[] {
  if (BROWSER) return [BROWSER]
  if (process.platform === 'darwin') return ['open']
  if (IS_WINDOWS || WSL_DISTRO_NAME) return ['rundll32.exe', 'url.dll,FileProtocolHandler']
  return DISPLAY || WAYLAND_DISPLAY ? ['xdg-open'] : []
}

/** Shows an address to the person, where they have a screen. A failure is silent, so print the address too. */
export function openBrowser(url: string): void {
  const [program, ...args] = browserCommand(process.env)
  if (!program) return
  spawn(program, [...args, url], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref()
}
