export { isDisposable } from '../../commands/disposable.js'
