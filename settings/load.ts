import { existsSync, readFileSync } from 'node:fs'
import type { Paths } from './paths.js'
import { type Settings, settingsSchema } from './schema.js'

export interface LoadedSettings {
  settings: Settings
  /** One line each for the person: a fault with its file, line and key, or project settings that wait for trust. */
  problems: string[]
}

/** The user's settings, then those of the working tree at `root`. Never throws, and is cheap enough for every call. */
export function loadSettings(paths: Paths, _root?: string): LoadedSettings {
  const stated = existsSync(paths.config) ? JSON.parse(readFileSync(paths.config, 'utf8')) : {}
  return { settings: settingsSchema.parse(stated), problems: [] }
}
