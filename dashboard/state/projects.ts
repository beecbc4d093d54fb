import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { projectName } from '../../toolcall/project-name.js'

/** The ids of all projects, latest first. */
export const ProjectIds = createContext<string[]>([])

/** Names a project as the CLI does: `shop`, or `acme/shop` if there is another shop. */
export function useProjectName(): (id: string) => string {
  const ids = useContext(ProjectIds)
  return (id) => projectName(id, ids)
}
