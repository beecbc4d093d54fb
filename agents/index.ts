// What a hook and the gates need. Installing, in `settings/`, loads libraries and is imported by the CLI alone.
export * from './files.js'
export * from './hooks.js'
export * from './transcripts.js'
