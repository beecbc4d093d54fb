import { fingerprint } from '../../toolcall/bounded.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import type { Namer, Step } from './steps.js'

/** Something in a call that can be blamed. Calls that share it have the same `key`. */
export type Part = LessonSummary['part'] & { key: string }

/** A part where it stands in a call. */
export interface FoundPart extends Part {
  step?: Step
  /** The word it was read from, and the place that word names. */
  word?: string
  place?: string
  /** The option that an argument follows. */
  after?: string
}

export const MAX_LABEL = 200
export const ANY_STRAY_GLOB = 'an unquoted glob that names no file'
const MAX_FOLDERS = 4
const HOME = /^\/(?:home|Users)\/[^/]+$/

/** `identity` tells two parts apart where `value`, which is for showing, would not or would do so too finely. */
export function part(type: Part['type'], owner: string, value: string, word?: string, identity = value): FoundPart {
  const key = identity.length > MAX_LABEL ? `${identity.slice(0, 40)}#${fingerprint(identity)}` : identity
  const shown = value.slice(0, MAX_LABEL)
  return {
    type,
    key: `${type} ${owner} ${key}`,
    owner,
    value: shown,
    word,
    place: undefined,
    step: undefined,
    after: undefined,
  }
}

/** Stands for every edit, so that the time of a project's last one is known. */
export const ANY_EDIT = part('tool', '', 'Edit')

export const bare = ({ type, key, owner, value }: Part): Part => ({ type, key, owner, value })

/** Whose words the terms of an argument are. A word that is wrong after one option may be fine after another. */
export const termOwner = ({ owner, after }: FoundPart): string => (after ? `${owner} ${after}` : owner)

export function placed(type: Part['type'], owner: string, name: string, place: string, word?: string): FoundPart {
  const found = part(type, owner, name, word)
  found.place = place
  return found
}

export const pathKey = (name: string): string => part('path', '', name).key

/** A path, and the nearest folders above it in which `owner` is at work. */
export function placeParts(place: string, owner: string, name: Namer, word?: string): FoundPart[] {
  const parts = [placed('path', '', name(place), place, word)]
  let folder = place
  while (parts.length <= MAX_FOLDERS && folder.lastIndexOf('/') > 0) {
    folder = folder.slice(0, folder.lastIndexOf('/'))
    const named = name(folder)
    if (named === '.' || HOME.test(named)) break
    parts.push(placed('folder', owner, named, folder, word))
  }
  return parts
}

export const identifiersIn = (text: string): string[] => text.slice(0, 1000).match(/[\w-]{3,60}/g) ?? []

/** About one path, one value or one whole command. */
export const isNarrow = ({ type, value }: Pick<Part, 'type' | 'value'>): boolean =>
  /^(?:path|read|glob|call|step|edit|argument)$/.test(type) && value !== ANY_STRAY_GLOB
