import { headOf, wordsOf } from '../head.js'
import { hasTrait } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'

function leadingWords(command: ShellCommand): string[] {
  const head = headOf(command)
  return [...head.slice(1), ...wordsOf(command, head).slice(0, 3)]
}

/** `npm ci`, `uv add httpx`, `brew install jq`, `pacman -S jq`. */
export const installs = (command: ShellCommand): boolean =>
  command.program !== 'git' &&
  !hasTrait(command.program, 'handlesText') &&
  leadingWords(command).some((word) => /^(install|i|add|ci|sync|-S|require|upgrade)$/.test(word))

/** It may put a program on the PATH, which `npm install` without `-g` does not. */
export const installsGlobally = (command: ShellCommand): boolean =>
  installs(command) &&
  (!hasTrait(command.program, 'nodePackages') || command.args.some(({ value }) => /^(-g|(--)?global)$/.test(value)))

/** It sets a program up, and so works outside a project: `git init`, `gh auth login`, `npm i -g`. */
export const setsUp = (command: ShellCommand): boolean =>
  leadingWords(command).some((word) => /^(init|new|clone|auth|login|config|configure|setup|-g|--global)$/.test(word))
