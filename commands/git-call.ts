export * from './git.js'
