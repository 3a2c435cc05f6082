- insert:
    - id: self-review-single
      name: cordis:group
      group: true
      # @dsh-confer/all has the same rows. Patches reach those of the bundle that was installed later, so only they run.
      disabled: !!js >-
        [...loader.entries()].map((entry) => entry.options.id)
        .findLast((id) => id === 'self-review-single' || id === 'self-review-all') === 'self-review-all'
      config:
        - { id: self-review, name: '@dsh-confer/self-review' }
