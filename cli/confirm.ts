import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { Fault } from '../toolcall/fault.js'

/** An answer that is piped in is already there. A pipe that stays silent must not hang a script. */
const PIPE_WAIT_MS = 1000

/** Asks each question in turn. Enter gives the `usual` answer at a terminal, and no anywhere else. */
export async function confirmEach(questions: string[], usual: 'y' | 'n' = 'y'): Promise<boolean[]> {
  const { stdin, stderr } = process
  const input = createInterface({ input: stdin, terminal: false })
  const lines = input[Symbol.asyncIterator]()
  const answers: boolean[] = []
  try {
    for (const question of questions) {
      if (stdin.isTTY) stderr.write(`${question} ${usual === 'y' ? '[Y/n]' : '[y/N]'} `)
      const silence = stdin.isTTY ? [] : [sleep(PIPE_WAIT_MS, undefined, { ref: false })]
      const line: string | undefined = (await Promise.race([lines.next(), ...silence]))?.value
      if (line === undefined && answers.length === 0) {
        throw new Fault(
          'not_confirmed',
          'Nothing was changed, as there is nobody to ask. Run `advisor init --yes`, or `npm start -- --yes` in a clone.',
        )
      }
      answers.push(/^y(es)?$/i.test(line?.trim() || (stdin.isTTY && line !== undefined ? usual : 'n')))
    }
    return answers
  } finally {
    input.close()
    stdin.destroy()
  }
}
