import { type Command, Option } from 'commander'
import { loadSettings } from '../../settings/load.js'
import { type GovernedFile, setTrust } from '../../settings/trust.js'
import { Fault } from '../../toolcall/fault.js'
import { oneLine } from '../../toolcall/quote.js'
import { confirmEach } from '../confirm.js'
import { here } from '../here.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

interface Options extends JsonFlag {
  yes?: boolean
  status?: boolean
  revoke?: boolean
}

/** Whole, since what is not shown would be trusted unseen, and with nothing that could steer the terminal. */
const contentsOf = ({ path, text }: GovernedFile): string =>
  `--- ${oneLine(path)}\n${text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, '�')
    .trimEnd()}`

async function agreed(files: GovernedFile[], { yes, json }: Options): Promise<boolean> {
  if (!json) for (const file of files) remark(contentsOf(file))
  if (yes || json || !process.stdin.isTTY) return true
  const [answer] = await confirmEach(['Let these files set gates and run commands here?'], 'n')
  return answer === true
}

export function register(program: Command): void {
  program
    .command('trust')
    .description("put this project's settings, governance and instruction files in force, until they change")
    .option('--yes', 'do not ask')
    .addOption(new Option('--status', 'only say whether they are trusted').conflicts('revoke'))
    .option('--revoke', 'stop trusting them')
    .addOption(jsonOption())
    .action(async (options: Options) => {
      const { paths, root, loaded } = here({ quiet: true })
      const files = loaded.project?.files ?? []
      if (options.revoke) setTrust(paths, root)
      else if (files.length && !options.status) {
        if (!(await agreed(files, options))) throw new Fault('declined', 'Nothing was trusted.')
        setTrust(paths, root, files)
      }
      const { project, problems } = loadSettings(paths, root)
      for (const problem of problems) remark(problem)
      const result = { root, trust: project?.trust ?? null, files: files.map(({ path }) => path) }
      report(options, result, ({ trust, files: names }) =>
        trust
          ? `${root} is ${trust === 'lapsed' ? 'no longer trusted' : trust}: ${oneLine(names.join(', '), 400)}`
          : `${root} has no files that need trust.`,
      )
    })
}
