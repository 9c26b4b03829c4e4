# A site's own rule: nodediag --rules examples/site-rules.yaml. docs/rules.md has every field.
version: 1
causes:
  - id: site.licence-expired
    title: The security agent's licence has expired
    about: Its package refuses to install without one, so nodeup never finishes.
    explains: [package.install-failed]
    fix:
      - 'Renew the licence for {cluster}. nodeup then recovers by itself.'
    rules:
      - from: [nodeup]
        when: ['guard-agent', 'licence expired | licence * not valid']
        samples: ['guard-agent: licence expired']
        misses: ['guard-agent: licence checked']
