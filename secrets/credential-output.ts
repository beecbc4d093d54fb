import { stripVTControlCharacters } from 'node:util'
import { mayHoldSecrets, mayNameCredentialFile } from '../toolcall/credential-files.js'
import { REDACTED } from './redact.js'

const DIAGNOSTIC =
  /^<tool_use_error>|^Exit code \d+$|\b(?:error|fatal|failed|denied|blocked|rejected|cancell?ed|interrupted|timed out|exceeds|no such|no matches|not found|not permitted|not exist|not been|cannot|can't|unable|invalid|is a directory|E[A-Z]{4,6}:)(?!\w)/i
const FILE_CONTENT = /=|^[\s\d→:-]*(?:#|"|String:)|^\S*$/
/** A call that was stopped never ran, so all of its output is the reason. */
const NEVER_RAN =
  /^(?:The user |rejected by user|\[Operation Cancelled\]|Permission (?:to|for) |(?:Hook )?PreToolUse|advisor\b)/

/** Of output that may hold a credential file, only the lines that report an error. */
export function diagnosticsOnly(output: string, hasRun: boolean): string {
  if (!hasRun && NEVER_RAN.test(output)) return output
  const lines = output
    .split(/\r?\n/)
    .map((line) => (DIAGNOSTIC.test(line) && !FILE_CONTENT.test(line) ? line : REDACTED))
  return output && lines.filter((line, index) => line !== REDACTED || lines[index - 1] !== REDACTED).join('\n')
}

const SEARCH_HIT = /^([^\s:]{1,512}?)(:\d+:|-\d+-|:(?!\d+:))(?=\S).+/gm
const FILE_DIFF = /^(diff --git \S+ (\S+)\n)(?:(?!diff --git ).*\n?)*/gm

const HIT_UNDER_HEADING = /^(?:\d+[:-]|#|\s*(?:export )?"?[\w.-]+"?(?: ?=|: ))/

/** `rg --heading` and `git grep --heading` name a file once, on a line above its hits. An empty line ends them. */
function withoutHeadedLines(output: string): string {
  const lines = output.split('\n')
  const plain = lines.map((line) => stripVTControlCharacters(line).trimEnd())
  let isHidden = false
  return lines
    .flatMap((line, at) => {
      const [above = '', own = ''] = [plain[at - 1], plain[at]]
      if (isHidden && own) return []
      isHidden = /^[^\s:=]{1,512}$/.test(above) && HIT_UNDER_HEADING.test(own) && mayHoldSecrets(above, false)
      return isHidden ? REDACTED : line
    })
    .join('\n')
}

/** A search or a diff over a whole folder shows lines of credential files that the call never named. */
export const withoutCredentialLines = (output: string): string =>
  !mayNameCredentialFile(output)
    ? output
    : withoutHeadedLines(output)
        .replace(SEARCH_HIT, (line, path, separator) =>
          mayHoldSecrets(path, false) ? path + separator + REDACTED : line,
        )
        .replace(FILE_DIFF, (diff, header, path) => (mayHoldSecrets(path) ? `${header}${REDACTED}\n` : diff))
