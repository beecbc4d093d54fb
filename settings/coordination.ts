import { z } from 'zod'

export const coordinationSettings = z.looseObject({}).prefault({})
