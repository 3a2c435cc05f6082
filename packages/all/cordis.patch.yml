# The rows of the four single bundles. They wait for the first row, which prepares the profile for them.
- insert:
    - { id: confer-all, name: '@dsh-confer/all' }

    - id: self-review-all
      name: cordis:group
      group: true
      inject: [conferAll]
      config:
        - { id: self-review, name: '@dsh-confer/self-review' }

    - id: deliberation-all
      name: cordis:group
      group: true
      inject: [conferAll]
      config:
        - { id: subagent-mid-fork-step-family-in-process, name: '@dsh-confer/deliberation/recent-steps' }
        - { id: subagent-mid-fork-current-turn-in-process, name: '@dsh-confer/deliberation/current-turn' }
        - { id: tool-deliberation, name: '@dsh-confer/deliberation' }

    - id: advisor-group-all
      name: cordis:group
      group: true
      inject: [conferAll]
      config:
        - { id: dsh-advisor-group, name: '@dsh-confer/advisor-group' }

    - id: swarm-all
      name: cordis:group
      group: true
      inject: [conferAll]
      config:
        - { id: swarm, name: '@dsh-confer/swarm' }
