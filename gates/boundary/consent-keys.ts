// How the hook and the CLI name one of advisor's commands that the person was asked about.
import { digest } from '../../settings/state-files.js'

export const exactUseOf = (words: string[]): string => digest(words.join('\0'))

/** For `advisor mute $ID`, whose arguments the hook cannot know. */
export const anyUseOf = (command: string): string => `${command} *`
