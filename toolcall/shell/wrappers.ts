import type { ShellWord } from './command.js'

interface Wrapper {
  /** Options that take the next word as their value. */
  valued?: RegExp
  /** Words of its own between the options and the wrapped program. */
  operands?: number
  /** Options with which it runs nothing. */
  inert?: RegExp
}

const WRAPPERS = new Map<string, Wrapper>([
  ['sudo', { valued: /^(-[ugpCDhRTU]|--user|--group|--chdir)$/ }],
  ['doas', { valued: /^-[uC]$/ }],
  ['env', { valued: /^(-[uC]|--unset|--chdir)$/ }],
  ['xargs', { valued: /^(-[aEILnPsd]|--max-args|--max-procs|--delimiter)$/ }],
  ['timeout', { valued: /^(-[ks]|--signal|--kill-after)$/, operands: 1 }],
  ['nice', { valued: /^-n$/ }],
  ['stdbuf', { valued: /^-[ioe]$/ }],
  ['command', { inert: /^-[vV]$/ }],
  ['exec', { valued: /^-a$/ }],
  ['builtin', {}],
  ['nohup', {}],
  ['setsid', {}],
  ['time', {}],
])

export const programName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** The words of the program that these words wrap, or nothing when they wrap none. */
export function unwrap(words: ShellWord[]): ShellWord[] | undefined {
  const wrapper = WRAPPERS.get(programName(words[0]?.value ?? ''))
  if (!wrapper) return undefined
  let index = 1
  for (let word = words[index]; word && /^(-|\w+=)/.test(word.value); word = words[index]) {
    if (wrapper.inert?.test(word.value)) return undefined
    index += wrapper.valued?.test(word.value) ? 2 : 1
  }
  index += wrapper.operands ?? 0
  return index < words.length ? words.slice(index) : undefined
}

const SHELLS = /^(ba|z|da|k)?sh$/
const SSH_VALUED = /^-[bcDEeFIiJLlmOopQRSWw]$/
const CONTAINER_VALUED =
  /^(-[euwvpcn]|--(env|env-file|user|workdir|volume|name|network|entrypoint|container|namespace|platform))$/

function afterOperand(args: ShellWord[], valued: RegExp): ShellWord[] {
  let index = 0
  for (let word = args[index]; word?.value.startsWith('-'); word = args[index]) index += valued.test(word.value) ? 2 : 1
  return args.slice(index + 1)
}

/** Shell source that a program is handed to run: `bash -c`, `eval`, `ssh host …`, `docker exec box …`. */
export function innerScript(
  program: string,
  args: ShellWord[],
  stdin?: string,
): { source: string; remote: boolean } | undefined {
  const values = (words: ShellWord[]) => words.map((word) => word.value).join(' ')
  if (program === 'eval') return { source: values(args), remote: false }
  if (program === 'ssh') return { source: values(afterOperand(args, SSH_VALUED)) || (stdin ?? ''), remote: true }
  if (SHELLS.test(program)) {
    const option = args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word.value))
    const readsStdin = args.every((word) => word.value.startsWith('-'))
    const source = option >= 0 ? args[option + 1]?.value : readsStdin ? stdin : undefined
    return source === undefined ? undefined : { source, remote: false }
  }
  const verb = args.findIndex((word) => word.value === 'exec' || word.value === 'run')
  if (verb < 0 || !/^(docker|podman|kubectl|lxc|multipass)$/.test(program)) return undefined
  const dashes = program === 'docker' || program === 'podman' ? -1 : args.findIndex((word) => word.value === '--')
  const words = dashes >= 0 ? args.slice(dashes + 1) : afterOperand(args.slice(verb + 1), CONTAINER_VALUED)
  return { source: words.map((word) => word.text).join(' '), remote: true }
}
