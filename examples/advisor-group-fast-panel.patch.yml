# Two of the host's own models answer at once, without seeing each other. It needs no other key.
# If they agree after the first round, the consultation ends there: three calls, and the wait of two.
- id: dsh-advisor-group
  config:
    advisors:
      - id: architect
        name: Architect
        provider: deepseek-official
        model: deepseek-v4-pro
        systemPrompt: You are a software architect. Weigh what each choice will cost in two years.
      - id: skeptic
        name: Skeptic
        provider: deepseek-official
        model: deepseek-flash # deepseek-v4-flash on DSH 0.1
        systemPrompt: You are a skeptic. Look for the way the obvious answer fails. If it holds up, say so.
    discussion:
      style: panel
      stopWhenAgreed: true
