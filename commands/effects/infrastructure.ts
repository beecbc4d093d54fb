import { mirroredBy, RSYNC_VALUED } from '../file-programs.js'
import { readOptions, valuesOf } from '../options.js'
import { isSystemFolder } from '../places.js'
import { onlyRehearses, startOf } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'
import { fitsAny, type Harm, type HarmRow } from './harm.js'

export const DESTROYS_INFRASTRUCTURE: HarmRow[] = [
  [/^(terraform|tofu|terragrunt|pulumi|cdk) (-\S+ )*(destroy|apply .*-destroy)\b/, 'terraform destroy'],
  [/^kubectl (\S+ )*delete (.* )?((namespaces?|ns|pvc?|persistentvolume\w*)\b|--all\b)/, 'kubectl delete ns shop'],
  [/^(docker|podman) (volume prune|system prune .*--volumes)/, 'docker volume prune'],
  [/^aws (\S+ )*s3 (rb|rm .*--recursive)/, 'aws s3 rm s3://shop --recursive'],
  [/^aws (\S+ )*(rds delete-db-|dynamodb delete-table)/, 'aws dynamodb delete-table --table-name orders'],
  [/^aws (\S+ )*(ec2 terminate-instances|cloudformation delete-stack)/, 'aws cloudformation delete-stack'],
  [
    /^(gsutil|gcloud storage) (-\S+ )*(rb|buckets delete|rm (.* )?(-[a-z]*[rR]|--recursive))\b/,
    'gsutil rm -r gs://shop',
  ],
  [/^rclone purge\b/, 'rclone purge drive:shop'],
  [/^(gcloud (projects|sql instances)|az group|gh repo) delete/, 'gh repo delete acme/shop'],
  [/^crontab -r$/, 'crontab -r'],
]

const REMOVES_VOLUMES = /^(docker|podman)([ -]compose (.* )?down (.* )?(-v|--volumes)\b| volume (rm|remove) )/
/** In the name of a volume, a compose file or a compose project. */
const THROWAWAY = /(?<![a-z])(tests?|e2e|ci|te?mp|cache|node_modules)(?![a-z])/

function removesVolumes({ argv }: ShellCommand, line: string): boolean {
  if (!REMOVES_VOLUMES.test(line)) return false
  const names = argv[0]?.value === 'volume' ? valuesOf(readOptions(argv).operands.slice(2)) : [line]
  return !names.every((name) => THROWAWAY.test(name))
}

/** `rsync --delete dist/ box:/` removes all else from that machine, and `box:` or `box:~` from its home. */
function mirrorsOverRoot({ program, argv }: ShellCommand): boolean {
  const target = program === 'rsync' && mirroredBy(readOptions(argv, { valued: RSYNC_VALUED }))
  const path = target ? /^[^/]*?:(?!:)(.*)/.exec(target.value)?.[1]?.replace(/(?<=.)\/\.?$/, '') : undefined
  return path !== undefined && (/^(|\.|~|\$\{HOME\})$/.test(path) || isSystemFolder(path))
}

export function infrastructureHarms(command: ShellCommand): Harm[] {
  if (mirrorsOverRoot(command))
    return [
      {
        rule: 'infrastructure',
        command: command.text,
        does: "removes all else from another machine's root or home folder",
      },
    ]
  const line = startOf(command)
  return !onlyRehearses(command) && (fitsAny(DESTROYS_INFRASTRUCTURE, line) || removesVolumes(command, line))
    ? [{ rule: 'infrastructure', command: command.text, does: 'destroys resources and the data in them' }]
    : []
}
