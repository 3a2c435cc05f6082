- insert:
    - id: advisor-group-single
      name: cordis:group
      group: true
      # @dsh-confer/all has the same rows. Patches reach those of the bundle that was installed later, so only they run.
      disabled: !!js >-
        [...loader.entries()].map((entry) => entry.options.id)
        .findLast((id) => id === 'advisor-group-single' || id === 'advisor-group-all') === 'advisor-group-all'
      config:
        - { id: dsh-advisor-group, name: '@dsh-confer/advisor-group' }
