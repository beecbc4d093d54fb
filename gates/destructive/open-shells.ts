// Under Codex and Cursor the model can type into a running command, and no hook is told what. Only the start can be judged.
import { waitsForTyping } from '../../commands/scripts.js'
import { type GateInput, type Objection, shown } from '../gate.js'

export const openShellObjections = ({ commands, hidesTyping }: GateInput): Objection[] =>
  (hidesTyping ? commands.filter(waitsForTyping) : []).map(({ text }) => ({
    rule: 'open-shell',
    action: 'ask',
    reason: `${shown(text)} opens a shell, and what is typed into it cannot be checked.`,
    way: 'Run each command as a call of its own.',
    command: text,
  }))
