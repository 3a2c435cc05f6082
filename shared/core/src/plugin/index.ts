export { registerTool } from './register-tool.ts'
export { Runtime } from './runtime.ts'
export { startPlugin, type PluginParts } from './start-plugin.ts'
export { featureStatus, type HostNeeds } from './status.ts'
