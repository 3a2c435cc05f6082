# What users can rely on, from commit 7b74a0f on. Add what a release adds, and remove nothing.
# A config key starts with its row id, and `= x` is a choice that a key or an argument takes.

self-review:
  exports:
    - .
    - ./client
    - ./icon
    - ./locale/*.json
    - ./package.json
  symbols:
    - index.name
    - index.inject
    - index.Config
    - index.apply
  groups:
    - self-review-single
  rows:
    - self-review = @dsh-confer/self-review
  commands:
    - /self-review
    - /confer
  tools: []
  arguments: []
  required: []
  routes:
    - GET /dsh-self-review/boot-token
    - GET /dsh-self-review/settings
    - POST /dsh-self-review/settings
    - GET /dsh-self-review/host-models
    - GET /dsh-self-review/status
    - GET /dsh-self-review/usage
    - POST /dsh-self-review/usage
    - GET /dsh-self-review/state
    - GET /dsh-self-review/live
    - POST /dsh-self-review/show
    - GET /dsh-self-review/undelivered
    - POST /dsh-self-review/discard
    - GET /dsh-self-review/marks
    - GET /dsh-self-review/changes
    - GET /dsh-self-review/facts
    - POST /dsh-self-review/send-back
    - POST /dsh-self-review/undo
    - GET /dsh-self-review/history
    - GET /dsh-self-review/history/export
    - GET /dsh-self-review/history/page
    - GET /dsh-self-review/history/scorecard
    - GET /dsh-self-review/ratings
    - POST /dsh-self-review/history/delete
    - POST /dsh-self-review/history/delete-all
    - POST /dsh-self-review/history/prices
    - POST /dsh-self-review/ratings
  config:
    - self-review.enabled
    - self-review.mode
    - self-review.mode = hold
    - self-review.mode = observe
    - self-review.reviewModel
    - self-review.minChars
    - self-review.maxChars
    - self-review.digestChars
    - self-review.timeoutMs
    - self-review.subagents
    - self-review.keepDraftsDays
    - self-review.debug
    - self-review.debugFile
    - self-review.mode = live
    - self-review.claims
    - self-review.claims = off
    - self-review.claims = mark
    - self-review.claims = send-back
    - self-review.checkCommands
    - self-review.checkCommands.command
    - self-review.checkCommands.kind
    - self-review.checkCommands.kind = tests
    - self-review.checkCommands.kind = build
    - self-review.checkCommands.kind = lint
    - self-review.checkCommands.kind = types

deliberation:
  exports:
    - .
    - ./recent-steps
    - ./current-turn
    - ./client
    - ./icon
    - ./locale/*.json
    - ./package.json
  symbols:
    - recent-steps.name
    - recent-steps.Config
    - recent-steps.apply
    - current-turn.name
    - current-turn.Config
    - current-turn.apply
    - index.name
    - index.inject
    - index.Config
    - index.apply
  groups:
    - deliberation-single
  rows:
    - subagent-mid-fork-step-family-in-process = @dsh-confer/deliberation/recent-steps
    - subagent-mid-fork-current-turn-in-process = @dsh-confer/deliberation/current-turn
    - tool-deliberation = @dsh-confer/deliberation
  commands:
    - /deliberate
    - /confer
  tools:
    - deliberate
  arguments:
    - deliberate.goal
    - deliberate.incumbent
    - deliberate.context
    - deliberate.context.observations
    - deliberate.context.constraints
    - deliberate.context.unknowns
    - deliberate.branches
    - deliberate.branches.label
    - deliberate.branches.role
    - deliberate.branches.role = independent-alternative
    - deliberate.branches.role = trajectory-audit
    - deliberate.branches.role = masked-review
    - deliberate.branches.focus
    - deliberate.branches.route
    - deliberate.branches.capability
    - deliberate.branches.recentSteps
    - deliberate.branches.role = change-review
    - deliberate.branches.ref
  required:
    - deliberate.goal
    - deliberate.incumbent
    - deliberate.branches
    - deliberate.branches.label
    - deliberate.branches.role
    - deliberate.branches.focus
  routes:
    - GET /dsh-deliberation/boot-token
    - GET /dsh-deliberation/settings
    - POST /dsh-deliberation/settings
    - GET /dsh-deliberation/host-models
    - GET /dsh-deliberation/status
    - GET /dsh-deliberation/usage
    - POST /dsh-deliberation/usage
    - GET /dsh-deliberation/tool
    - GET /dsh-deliberation/run
    - GET /dsh-deliberation/reviews
    - POST /dsh-deliberation/cancel
    - POST /dsh-deliberation/fix
    - GET /dsh-deliberation/history
    - GET /dsh-deliberation/history/export
    - GET /dsh-deliberation/history/page
    - GET /dsh-deliberation/history/scorecard
    - GET /dsh-deliberation/ratings
    - POST /dsh-deliberation/history/delete
    - POST /dsh-deliberation/history/delete-all
    - POST /dsh-deliberation/history/prices
    - POST /dsh-deliberation/ratings
  config:
    - subagent-mid-fork-step-family-in-process.providerName
    - subagent-mid-fork-step-family-in-process.window
    - subagent-mid-fork-step-family-in-process.window = recent-steps
    - subagent-mid-fork-step-family-in-process.window = current-turn
    - subagent-mid-fork-step-family-in-process.recentSteps
    - subagent-mid-fork-step-family-in-process.maxRecentSteps
    - subagent-mid-fork-step-family-in-process.mask
    - subagent-mid-fork-step-family-in-process.mask = reasoning-only
    - subagent-mid-fork-step-family-in-process.mask = action-only
    - subagent-mid-fork-step-family-in-process.maxSnapshotChars
    - subagent-mid-fork-step-family-in-process.maxSnapshotImages
    - subagent-mid-fork-step-family-in-process.overflow
    - subagent-mid-fork-step-family-in-process.overflow = skip
    - subagent-mid-fork-step-family-in-process.overflow = condense
    - subagent-mid-fork-current-turn-in-process.providerName
    - subagent-mid-fork-current-turn-in-process.window
    - subagent-mid-fork-current-turn-in-process.window = recent-steps
    - subagent-mid-fork-current-turn-in-process.window = current-turn
    - subagent-mid-fork-current-turn-in-process.recentSteps
    - subagent-mid-fork-current-turn-in-process.maxRecentSteps
    - subagent-mid-fork-current-turn-in-process.mask
    - subagent-mid-fork-current-turn-in-process.mask = reasoning-only
    - subagent-mid-fork-current-turn-in-process.mask = action-only
    - subagent-mid-fork-current-turn-in-process.maxSnapshotChars
    - subagent-mid-fork-current-turn-in-process.maxSnapshotImages
    - subagent-mid-fork-current-turn-in-process.overflow
    - subagent-mid-fork-current-turn-in-process.overflow = skip
    - subagent-mid-fork-current-turn-in-process.overflow = condense
    - tool-deliberation.maxBranches
    - tool-deliberation.maxRecentSteps
    - tool-deliberation.branchTimeoutMs
    - tool-deliberation.overflow
    - tool-deliberation.overflow = skip
    - tool-deliberation.overflow = condense
    - tool-deliberation.autoReview
    - tool-deliberation.autoReview.enabled
    - tool-deliberation.autoReview.scope
    - tool-deliberation.autoReview.scope = tool-bearing-turns
    - tool-deliberation.autoReview.scope = all-primary-turns
    - tool-deliberation.autoReview.publish
    - tool-deliberation.autoReview.publish = updates-only
    - tool-deliberation.autoReview.publish = all
    - tool-deliberation.autoReview.publish = observe-only
    - tool-deliberation.autoReview.route
    - tool-deliberation.autoReview.capability
    - tool-deliberation.autoReview.timeoutMs
    - tool-deliberation.autoReview.provider
    - tool-deliberation.routes
    - tool-deliberation.routes.name
    - tool-deliberation.routes.description
    - tool-deliberation.routes.provider
    - tool-deliberation.routes.model
    - tool-deliberation.routes.maxTokens
    - tool-deliberation.capabilityProfiles
    - tool-deliberation.capabilityProfiles.name
    - tool-deliberation.capabilityProfiles.description
    - tool-deliberation.capabilityProfiles.allow
    - tool-deliberation.capabilityProfiles.deny
    - tool-deliberation.toolName
    - tool-deliberation.maxDepth
    - tool-deliberation.freshProvider
    - tool-deliberation.forkProvider
    - tool-deliberation.midForkProvider
    - tool-deliberation.debug
    - tool-deliberation.maxDiffChars

advisor-group:
  exports:
    - .
    - ./client
    - ./icon
    - ./locale/*.json
    - ./package.json
  symbols:
    - index.Config
    - index.name
    - index.inject
    - index.apply
  groups:
    - advisor-group-single
  rows:
    - dsh-advisor-group = @dsh-confer/advisor-group
  commands:
    - /advisors
    - /confer
  tools:
    - toggle_advisor_group
    - ask_advisors
  arguments:
    - toggle_advisor_group.enabled
    - ask_advisors.question
    - ask_advisors.context
    - ask_advisors.confidence
    - ask_advisors.advisorIds
    - ask_advisors.style
    - ask_advisors.style = relay
    - ask_advisors.style = panel
    - ask_advisors.questionEn
    - ask_advisors.sessionId
    - ask_advisors.followUp
    - ask_advisors.files
    - ask_advisors.changes
    - ask_advisors.fresh
  required: []
  routes:
    - GET /advisor-group/boot-token
    - GET /advisor-group/settings
    - POST /advisor-group/settings
    - GET /advisor-group/host-models
    - GET /advisor-group/status
    - GET /advisor-group/usage
    - POST /advisor-group/usage
    - GET /advisor-group/live
    - GET /advisor-group/stream
    - POST /advisor-group/stop
    - POST /advisor-group/resume
    - GET /advisor-group/config
    - POST /advisor-group/config
    - GET /advisor-group/models
    - GET /advisor-group/test-connection
    - POST /advisor-group/models
    - POST /advisor-group/test-connection
    - GET /advisor-group/providers
    - GET /advisor-group/shadow
    - POST /advisor-group/starter-panel
    - GET /advisor-group/card
    - GET /advisor-group/consultation
    - GET /advisor-group/consultations
    - POST /advisor-group/afresh
    - POST /advisor-group/ask
    - POST /advisor-group/delete
    - POST /advisor-group/skip
    - GET /advisor-group/history
    - GET /advisor-group/history/export
    - GET /advisor-group/history/page
    - GET /advisor-group/history/scorecard
    - GET /advisor-group/ratings
    - POST /advisor-group/history/delete
    - POST /advisor-group/history/delete-all
    - POST /advisor-group/history/prices
    - POST /advisor-group/ratings
  config:
    - dsh-advisor-group.enabled
    - dsh-advisor-group.advisors
    - dsh-advisor-group.advisors.name
    - dsh-advisor-group.advisors.systemPrompt
    - dsh-advisor-group.advisors.avatar
    - dsh-advisor-group.advisors.tools
    - dsh-advisor-group.advisors.tools = readonly
    - dsh-advisor-group.advisors.tools = all
    - dsh-advisor-group.advisors.tools = off
    - dsh-advisor-group.advisors.provider
    - dsh-advisor-group.advisors.model
    - dsh-advisor-group.advisors.baseURL
    - dsh-advisor-group.advisors.protocol
    - dsh-advisor-group.advisors.protocol = openai
    - dsh-advisor-group.advisors.protocol = anthropic
    - dsh-advisor-group.advisors.protocol = gemini
    - dsh-advisor-group.advisors.authMode
    - dsh-advisor-group.advisors.authMode = x-api-key
    - dsh-advisor-group.advisors.authMode = bearer
    - dsh-advisor-group.advisors.apiKey
    - dsh-advisor-group.advisors.apiKeyEnv
    - dsh-advisor-group.advisors.thinking
    - dsh-advisor-group.advisors.thinking = enabled
    - dsh-advisor-group.advisors.thinking = disabled
    - dsh-advisor-group.advisors.reasoningEffort
    - dsh-advisor-group.advisors.reasoningEffort = off
    - dsh-advisor-group.advisors.reasoningEffort = low
    - dsh-advisor-group.advisors.reasoningEffort = high
    - dsh-advisor-group.advisors.reasoningEffort = max
    - dsh-advisor-group.advisors.temperature
    - dsh-advisor-group.advisors.maxTokens
    - dsh-advisor-group.advisors.apiKeyRefs
    - dsh-advisor-group.advisors.apiKeysByProvider
    - dsh-advisor-group.advisors.apiKeyMetaByProvider
    - dsh-advisor-group.advisors.clearApiKey
    - dsh-advisor-group.advisors.timeoutMs
    - dsh-advisor-group.advisors.id
    - dsh-advisor-group.discussion
    - dsh-advisor-group.discussion.style
    - dsh-advisor-group.discussion.style = relay
    - dsh-advisor-group.discussion.style = panel
    - dsh-advisor-group.discussion.maxRounds
    - dsh-advisor-group.discussion.maxAdvisorsPerCall
    - dsh-advisor-group.discussion.autoDeepen
    - dsh-advisor-group.discussion.stopWhenAgreed
    - dsh-advisor-group.discussion.advisorTools
    - dsh-advisor-group.discussion.advisorTools = readonly
    - dsh-advisor-group.discussion.advisorTools = all
    - dsh-advisor-group.discussion.advisorTools = off
    - dsh-advisor-group.discussion.driverModel
    - dsh-advisor-group.discussion.driverModel.provider
    - dsh-advisor-group.discussion.driverModel.model
    - dsh-advisor-group.discussion.advisorTimeoutMs
    - dsh-advisor-group.discussion.driverTimeoutMs
    - dsh-advisor-group.discussion.parallel
    - dsh-advisor-group.discussion.stopOnConsensus
    - dsh-advisor-group.trigger
    - dsh-advisor-group.trigger.requireClassifier
    - dsh-advisor-group.trigger.allowWebFallback
    - dsh-advisor-group.trigger.confidenceThreshold
    - dsh-advisor-group.trigger.jev
    - dsh-advisor-group.trigger.jev.enabled
    - dsh-advisor-group.trigger.jev.provider
    - dsh-advisor-group.trigger.jev.provider = typesafe
    - dsh-advisor-group.trigger.jev.provider = openrouter
    - dsh-advisor-group.trigger.jev.model
    - dsh-advisor-group.trigger.jev.apiKey
    - dsh-advisor-group.trigger.jev.apiKeyEnv
    - dsh-advisor-group.trigger.jev.baseURL
    - dsh-advisor-group.trigger.jev.timeoutMs
    - dsh-advisor-group.trigger.jev.confidenceThreshold
    - dsh-advisor-group.trigger.jev.highRiskThreshold
    - dsh-advisor-group.trigger.jev.useEnglishState
    - dsh-advisor-group.quota
    - dsh-advisor-group.quota.enabled
    - dsh-advisor-group.quota.maxPerDay
    - dsh-advisor-group.ui
    - dsh-advisor-group.ui.theme
    - dsh-advisor-group.ui.theme = retro-green
    - dsh-advisor-group.ui.theme = retro-amber
    - dsh-advisor-group.ui.theme = retro-blue
    - dsh-advisor-group.ui.showTimestamps
    - dsh-advisor-group.ui.autoExpand
    - dsh-advisor-group.swarm
    - dsh-advisor-group.remember
    - dsh-advisor-group.discussion.blindRanking
    - dsh-advisor-group.discussion.maxAttachedChars

swarm:
  exports:
    - .
    - ./client
    - ./icon
    - ./locale/*.json
    - ./package.json
  symbols:
    - index.name
    - index.inject
    - index.Config
    - index.apply
  groups:
    - swarm-single
  rows:
    - swarm = @dsh-confer/swarm
  commands:
    - /confer
    - /swarm
  tools:
    - list_sessions
    - ask_session
    - ask_sessions
    - ask_result
  arguments:
    - list_sessions.query
    - list_sessions.limit
    - ask_session.question
    - ask_session.target
    - ask_session.context
    - ask_session.via
    - ask_session.via = session
    - ask_session.via = copy
    - ask_session.detach
    - ask_session.waitMs
    - ask_session.questionEn
    - ask_sessions.targets
    - ask_sessions.question
    - ask_sessions.context
    - ask_sessions.mode
    - ask_sessions.mode = all
    - ask_sessions.mode = any
    - ask_sessions.via
    - ask_sessions.via = session
    - ask_sessions.via = copy
    - ask_sessions.detach
    - ask_sessions.waitMs
    - ask_result.askId
    - ask_result.withdraw
    - ask_session.phrasings
  required:
    - ask_session.question
    - ask_sessions.targets
    - ask_sessions.question
  routes:
    - GET /dsh-swarm/boot-token
    - GET /dsh-swarm/settings
    - POST /dsh-swarm/settings
    - GET /dsh-swarm/host-models
    - GET /dsh-swarm/status
    - GET /dsh-swarm/usage
    - POST /dsh-swarm/usage
    - GET /dsh-swarm/call
    - GET /dsh-swarm/batch
    - GET /dsh-swarm/incoming
    - POST /dsh-swarm/withdraw
    - GET /dsh-swarm/roles
    - POST /dsh-swarm/roles
    - POST /dsh-swarm/roles/remove
    - POST /dsh-swarm/roles/draft
    - GET /dsh-swarm/decisions
    - POST /dsh-swarm/index/rebuild
    - GET /dsh-swarm/private
    - POST /dsh-swarm/private
    - POST /dsh-swarm/private/release
    - GET /dsh-swarm/history
    - GET /dsh-swarm/history/export
    - GET /dsh-swarm/history/page
    - GET /dsh-swarm/history/scorecard
    - GET /dsh-swarm/ratings
    - POST /dsh-swarm/history/delete
    - POST /dsh-swarm/history/delete-all
    - POST /dsh-swarm/history/prices
    - POST /dsh-swarm/ratings
  config:
    - swarm.enabled
    - swarm.defaultVia
    - swarm.defaultVia = session
    - swarm.defaultVia = copy
    - swarm.defaultMode
    - swarm.defaultMode = wait
    - swarm.defaultMode = detach
    - swarm.defaultWaitMs
    - swarm.deliverBack
    - swarm.resultTtlHours
    - swarm.rosterIncludeSubagents
    - swarm.routingEnabled
    - swarm.routingTopN
    - swarm.routingEngine
    - swarm.routingEngine = local
    - swarm.routingEngine = jev
    - swarm.routingAsk
    - swarm.routingAsk = off
    - swarm.routingAsk = gated
    - swarm.routingAsk = always
    - swarm.routingExclude
    - swarm.jev
    - swarm.jev.provider
    - swarm.jev.provider = typesafe
    - swarm.jev.provider = openrouter
    - swarm.jev.model
    - swarm.jev.apiKey
    - swarm.jev.apiKeyEnv
    - swarm.jev.baseURL
    - swarm.jev.timeoutMs

all:
  exports:
    - ./icon
    - ./locale/*.json
    - ./package.json
  groups:
    - self-review-all
    - deliberation-all
    - advisor-group-all
    - swarm-all
  rows:
    - self-review = @dsh-confer/self-review
    - subagent-mid-fork-step-family-in-process = @dsh-confer/deliberation/recent-steps
    - subagent-mid-fork-current-turn-in-process = @dsh-confer/deliberation/current-turn
    - tool-deliberation = @dsh-confer/deliberation
    - dsh-advisor-group = @dsh-confer/advisor-group
    - swarm = @dsh-confer/swarm
