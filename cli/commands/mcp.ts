import type { Command } from 'commander'
import { connect } from '../../client/connect.js'

export function register(program: Command): void {
  program
    .command('mcp')
    .description('offer search, assess and lessons to an agent, as a read-only MCP server on stdio')
    .action(async () => {
      // The SDK is slow to load, and `advisor --help` loads every command.
      const { serveMcp } = await import('../../client/mcp/server.js')
      await serveMcp(() => connect(), process.cwd())
    })
}
