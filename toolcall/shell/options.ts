export * from '../../commands/options.js'
