import { findSecrets } from '../secrets/redact.js'
import type { RequestedAction } from './event.js'

const TOOL_NAME = /^[A-Za-z][\w-]{0,127}$/
const EVIDENCE_ID = /^(ARTIFACT|RUN)-[\w.-]+$/
const EVIDENCE_PATH = /^(\.|src|lib|tests|docs)\/[\p{L}\p{M}\p{N}_.@+#:()[\]/-]*$/u
const CLIMBS = /(^|\/)\.\.($|[/#:])/
const MAX_REF_LENGTH = 256
const MAX_REFS = 50

const isSafe = (text: string) => findSecrets(text).length === 0

export const isShellTool = (tool: string): boolean => /^(bash|powershell|shell|run_shell_command)$/i.test(tool)

/** Whatever does not look like a tool's name might be content. */
export const toolNameOf = (stated: unknown): string =>
  typeof stated === 'string' && TOOL_NAME.test(stated) && isSafe(stated) ? stated : 'unknown'

export function requestedActionFor(tool: string, notificationType: unknown): RequestedAction {
  if (tool === 'AskUserQuestion' || notificationType === 'elicitation_dialog') return 'answer_question'
  if (tool === 'ExitPlanMode') return 'approve_plan'
  if (isShellTool(tool)) return 'approve_command'
  if (/^(Edit|MultiEdit|Write|NotebookEdit|apply_patch)$/.test(tool)) return 'approve_edit'
  return notificationType === 'permission_prompt' || notificationType === 'ToolPermission' ? 'approve' : 'provide_input'
}

export const isEvidenceRef = (ref: unknown): ref is string =>
  typeof ref === 'string' &&
  ref.length <= MAX_REF_LENGTH &&
  (EVIDENCE_ID.test(ref) || (EVIDENCE_PATH.test(ref) && !CLIMBS.test(ref))) &&
  isSafe(ref)

export const evidenceRefsOf = (stated: unknown): string[] =>
  [...new Set([stated].flat().filter(isEvidenceRef))].slice(0, MAX_REFS)
