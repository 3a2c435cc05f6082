export { refuseSettings, valueOrRefuse } from './common.ts'
export { RouteError } from './http.ts'
export { liveUpdate } from './live.ts'
export { NO_INPUT, type Routes } from './routes.ts'
