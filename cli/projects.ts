import type { Client } from '../client/connect.js'
import type { Projects } from '../stats/schema.js'
import { Fault } from '../toolcall/fault.js'
import { projectName } from '../toolcall/project-name.js'
import { oneLine } from '../toolcall/quote.js'

export interface ProjectNames {
  /** `shop`, or `acme/shop` if there is another shop. */
  nameOf(id: string): string
  /** The id that `--project` stands for, so that a printed name can be typed back. Anything else is taken as given. */
  idOf(stated: string | undefined): string | undefined
}

export async function projectNames(client: Client): Promise<ProjectNames> {
  const ids = (await client.get<Projects>('/projects')).projects.map(({ id }) => id)
  return {
    nameOf: (id) => oneLine(projectName(id, ids)),
    idOf(stated) {
      if (!stated || ids.includes(stated)) return stated
      const named = ids.filter((id) => projectName(id) === stated || projectName(id, ids) === stated)
      if (named.length < 2) return named[0] ?? stated
      const choices = named.map((id) => projectName(id, ids)).join(', ')
      throw new Fault('ambiguous_project', `Several projects are called ${stated}. Give one of: ${choices}.`)
    },
  }
}
