import type { Command } from 'commander'
import { asAdd } from '../rules/add.js'

export function register(program: Command): void {
  asAdd(program.command('instruct').description('the same as `rules add`'))
}
